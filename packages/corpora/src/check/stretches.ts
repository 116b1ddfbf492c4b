/**
 * The likeliest state of each line (Viterbi), where any change of state costs `switchCost`.
 * Lines start in state `normal` or pay for leaving it. At most 31 states.
 */
export function labelLines(
  count: number,
  { states, normal, switchCost }: { states: number; normal: number; switchCost: number },
  logLikelihoods: (line: number, into: Float64Array) => void,
): Uint8Array {
  const scores = new Float64Array(states).fill(-Infinity);
  scores[normal] = 0;
  const emitted = new Float64Array(states);
  // Every switch comes from the best state so far, so a bit for each state is all there is to remember.
  const leaders = new Uint8Array(count);
  const switched = new Int32Array(count);
  let leader = normal;
  for (let line = 0; line < count; line++) {
    logLikelihoods(line, emitted);
    const entry = scores[leader] - switchCost;
    leaders[line] = leader;
    leader = normal;
    for (let state = 0; state < states; state++) {
      if (entry > scores[state]) switched[line] |= 1 << state;
      scores[state] = Math.max(entry, scores[state]) + emitted[state];
    }
    for (let state = 0; state < states; state++) if (scores[state] > scores[leader]) leader = state;
  }
  const labels = new Uint8Array(count);
  // Ending outside the normal state costs half a switch, or a few odd last lines would be a stretch.
  let state = scores[leader] - switchCost / 2 > scores[normal] ? leader : normal;
  for (let line = count - 1; line >= 0; line--) {
    labels[line] = state;
    if (switched[line] & (1 << state)) state = leaders[line];
  }
  return labels;
}

/** The runs of positions, first to last, at which a test holds. */
export function runsOf(count: number, holds: (position: number) => boolean): [number, number][] {
  const runs: [number, number][] = [];
  for (let position = 0; position < count; position++) {
    if (!holds(position)) continue;
    const last = runs.at(-1);
    if (last?.[1] === position - 1) last[1] = position;
    else runs.push([position, position]);
  }
  return runs;
}
