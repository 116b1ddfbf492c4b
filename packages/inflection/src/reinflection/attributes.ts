import { categoryOf } from "@morphgrid/tagging";

/** How many characters of enclosing features an attribute keeps. Real ones have a dozen. */
const LONGEST_PATH = 100;

/**
 * Reads SIGMORPHON's `pos=N,case=ABL`, UniMorph's `N;ABL` and UD's `Case=Abl|Number=Sing`, in any letter case.
 * A nested feature keeps its place: `NOM(3,SG)` gives `NOM`, `NOM(3)` and `NOM(SG)`.
 */
export function parseAttributes(text: string): string[] {
  const attributes = new Set<string>();
  const paths: string[] = [];
  for (const [, written, opens] of text.normalize("NFKC").matchAll(/([^\s,;|()]+)(\s*\()?|\)/g)) {
    if (written === undefined) {
      paths.pop();
      continue;
    }
    const at = written.indexOf("=") + 1;
    const path = paths.at(-1) ?? "";
    const name = path + written.slice(0, at).toLowerCase() + written.slice(at).toUpperCase();
    attributes.add(name + path.replace(/[^(]*\(/g, ")"));
    if (opens) paths.push(`${name}(`.slice(-LONGEST_PATH));
  }
  return [...attributes];
}

export interface AttributeInventory {
  /** The most frequent first. */
  attributes: string[];
  /** For each of them, a number that it shares only with attributes that it never occurs beside. */
  types: number[];
}

/** Attributes of one category are of one type, unless an example has two of them. */
export function listAttributes(sets: Iterable<readonly string[]>): AttributeInventory {
  const seen = new Map<string, { count: number; beside: Set<string> }>();
  for (const set of sets) {
    for (const attribute of set) {
      const own = seen.get(attribute) ?? { count: 0, beside: new Set() };
      own.count++;
      for (const other of set) own.beside.add(other);
      seen.set(attribute, own);
    }
  }
  const ranked = [...seen].sort((a, b) => b[1].count - a[1].count);
  const groups: string[][] = [];
  const types = ranked.map(([attribute, { beside }]) => {
    const fits = (members: string[]): boolean =>
      categoryOf(members[0]) === categoryOf(attribute) && !members.some((member) => beside.has(member));
    const found = groups.findIndex(fits);
    const type = found < 0 ? groups.push([]) - 1 : found;
    groups[type].push(attribute);
    return type;
  });
  return { attributes: ranked.map(([attribute]) => attribute), types };
}
