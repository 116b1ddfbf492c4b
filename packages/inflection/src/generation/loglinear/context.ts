import { foldCase, groupBy } from "@morphgrid/common";
import { type AnnotatedSentence, NOTHING, tagsOf } from "@morphgrid/tagging";

/** Within so many words, a word counts as near, wherever it stands. */
const NEAR = { before: 5, after: 3 };
const MOST_CHILDREN = 8;

/** Gives the features of the source word at any position. `classes` names the class of each known word. */
export function contextOf(
  { words: forms, analyses }: AnnotatedSentence,
  language: string,
  classes: ReadonlyMap<string, string>,
): (position: number) => string[] {
  const words = forms.map((form) => foldCase(form, language));
  const parentOf = (at: number): number | undefined => {
    const offset = analyses?.[at].headOffset;
    return offset ? at + offset : undefined;
  };
  const children = groupBy(words.keys(), parentOf);

  function describe(role: string, at: number | undefined): string[] {
    if (at === undefined) return [];
    if (at < 0 || at >= words.length) return [`${role}=(none)`];
    const own = classes.get(words[at]);
    const tags = analyses ? tagsOf(analyses[at]) : [];
    return [
      `${role}=${words[at]}`,
      ...(own ? [`${role} class=${own}`] : []),
      ...tags.map((tag) => `${role} tag ${tag}`),
    ];
  }

  function describeTree(at: number): string[] {
    const relation = analyses?.[at].relation ?? NOTHING;
    if (!analyses || relation === NOTHING) return [];
    const parent = parentOf(at);
    const own = children.get(at) ?? [];
    return [
      `relation=${relation}`,
      `children=${own.length}`,
      `siblings=${(children.get(parent)?.length ?? 1) - 1}`,
      ...describe("parent", parent),
      ...describe("grandparent", parent === undefined ? undefined : parentOf(parent)),
      ...own.slice(0, MOST_CHILDREN).flatMap((child) => {
        const role = `child(${analyses[child].relation})`;
        return [role, ...describe(role, child)];
      }),
    ];
  }

  return (at) => {
    const features = [
      "always",
      ...describe("source", at),
      `source ending=-${words[at].slice(-2)}`,
      ...describe("before", at - 1),
      ...describe("after", at + 1),
      `two before=${words[at - 2] ?? ""} ${words[at - 1] ?? ""}`,
      `second before=${words[at - 2] ?? "(none)"}`,
      `first=${words[0]}`,
      `last=${words[words.length - 1]}`,
      ...words.slice(Math.max(0, at - NEAR.before), at).map((word) => `earlier=${word}`),
      ...words.slice(at + 1, at + 1 + NEAR.after).map((word) => `later=${word}`),
      ...describeTree(at),
    ];
    return [...new Set(features)];
  };
}
