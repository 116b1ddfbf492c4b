import { softmax } from "../weights.ts";

/** The scores at one position: of each label, and of each after each of the position before, row by row. */
export interface Link {
  own: Float64Array;
  pairs: Float64Array;
}

/** The same as chances, and the logarithm of the partition function. The first position has one label before it. */
export function marginalsOf(chain: readonly Link[]): { links: Link[]; logPartition: number } {
  let logPartition = 0;
  let forward: Float64Array = Float64Array.of(1);
  // Each pair's chance given the positions so far, and each label's.
  const links = chain.map(({ own, pairs }): Link => {
    const joint = pairs.map(
      (score, at) => score + own[at % own.length] + Math.log(forward[Math.floor(at / own.length)]),
    );
    const best = joint.reduce((top, score, at) => (score > joint[top] ? at : top), 0);
    const top = joint[best];
    logPartition += top - Math.log(softmax(joint)[best]);
    forward = new Float64Array(own.length);
    for (let at = 0; at < joint.length; at++) forward[at % own.length] += joint[at];
    return { own: forward, pairs: joint };
  });
  // Given a label, the one before it does not depend on later positions.
  let later: Float64Array = forward;
  for (const link of links.toReversed()) {
    const { own, pairs } = link;
    const earlier = new Float64Array(pairs.length / own.length);
    for (let at = 0; at < pairs.length; at++) {
      const label = at % own.length;
      pairs[at] *= own[label] > 0 ? later[label] / own[label] : 0;
      earlier[Math.floor(at / own.length)] += pairs[at];
    }
    [link.own, later] = [later, earlier];
  }
  return { links, logPartition };
}

/** The labels with the highest score, by Viterbi's algorithm. */
export function bestPath(chain: readonly Link[]): number[] {
  let scores = Float64Array.of(0);
  const origins = chain.map(({ own, pairs }) => {
    const [next, from] = [new Float64Array(own.length).fill(-Infinity), new Int32Array(own.length)];
    for (let at = 0; at < pairs.length; at++) {
      const [before, label] = [Math.floor(at / own.length), at % own.length];
      const score = scores[before] + pairs[at] + own[label];
      if (score > next[label]) [next[label], from[label]] = [score, before];
    }
    scores = next;
    return from;
  });
  const path = [scores.indexOf(Math.max(...scores))];
  for (let at = origins.length - 1; at > 0; at--) path.push(origins[at][path[path.length - 1]]);
  return path.reverse().slice(0, chain.length);
}
