const DIGITS = 8;

/** A 128-bit number in base 65,536, the lowest digit first. A step in BigInt is slower. */
function digitsOf(value: bigint): Float64Array {
  return Float64Array.from({ length: DIGITS }, (_, i) => Number((value >> BigInt(16 * i)) & 0xffffn));
}

const MULTIPLIER = digitsOf(0x2360ed051fc65da44385df649fccf645n);
const INCREMENT = digitsOf(268209174141567072605526753992732310247n);

function advance(state: Float64Array, into: Float64Array): void {
  for (let i = 0, carry = 0; i < DIGITS; i++) {
    let total = carry + INCREMENT[i];
    for (let j = 0; j <= i; j++) total += state[j] * MULTIPLIER[i - j];
    carry = Math.floor(total / 0x10000);
    into[i] = total - carry * 0x10000;
  }
}

/**
 * The 32-bit words of NumPy's `default_rng(12345)`, which is PCG64 from this state. sacreBLEU
 * resamples with it, so with the same words we get the same p-values.
 */
export function sacrebleuWords(): () => number {
  let state = digitsOf(33261208707367790463622745601869196757n);
  let earlier: Float64Array = new Float64Array(DIGITS);
  let spare = -1;
  return () => {
    if (spare >= 0) {
      const word = spare;
      spare = -1;
      return word;
    }
    const next = earlier;
    advance(state, next);
    earlier = state;
    state = next;
    // The output is the two halves' XOR, rotated right by the state's top six bits.
    const rotation = state[7] >>> 10;
    const upper = ((state[7] ^ state[3]) << 16) | (state[6] ^ state[2]);
    const lower = ((state[5] ^ state[1]) << 16) | (state[4] ^ state[0]);
    const high = rotation < 32 ? upper : lower;
    const low = rotation < 32 ? lower : upper;
    const shift = rotation % 32;
    spare = (shift ? (high >>> shift) | (low << (32 - shift)) : high) >>> 0;
    return (shift ? (low >>> shift) | (high << (32 - shift)) : low) >>> 0;
  };
}
