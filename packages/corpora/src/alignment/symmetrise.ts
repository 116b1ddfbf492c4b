export type Link = readonly [source: number, target: number];

/**
 * Koehn's grow-diag-final-and. It starts from the links that both directions agree on, adds
 * neighbours from either that cover a new word, and last adds links between two uncovered words.
 */
export function symmetrise(forward: readonly Link[], backward: readonly Link[]): Link[] {
  const keyOf = ([source, target]: Link): number => source * 65_536 + target;
  const inOrder = (links: readonly Link[]): Link[] => links.toSorted((a, b) => keyOf(a) - keyOf(b));
  const links = new Map<number, Link>();
  const covered = [new Set<number>(), new Set<number>()];
  const isNew = (link: Link, side: number): boolean => !covered[side].has(link[side]);
  function add(link: Link): void {
    links.set(keyOf(link), link);
    for (const side of [0, 1]) covered[side].add(link[side]);
  }
  function touches([source, target]: Link): boolean {
    return [-1, 0, 1].some((down) => [-1, 0, 1].some((across) => links.has(keyOf([source + down, target + across]))));
  }

  const backwardKeys = new Set(backward.map(keyOf));
  for (const link of forward) if (backwardKeys.has(keyOf(link))) add(link);
  const candidates = inOrder([...forward, ...backward]);
  for (let size = -1; size !== links.size; ) {
    size = links.size;
    for (const link of candidates) if ((isNew(link, 0) || isNew(link, 1)) && touches(link)) add(link);
  }
  for (const link of [...inOrder(forward), ...inOrder(backward)]) if (isNew(link, 0) && isNew(link, 1)) add(link);
  return inOrder([...links.values()]);
}

/** Such as `0-0 1-2 2-1`. */
export function formatPharaoh(links: readonly Link[]): string {
  return links.map((link) => link.join("-")).join(" ");
}
