import fc from "fast-check";

const AWKWARD = [
  ...["a", "b", "ab", "İ", "ı", "1", "2", ".", ",", "-", "'", ":", "(", ")", '"', "&", "#", ";", "$", "@", "@@", "@@ "],
  ...[" ", " ", " ", "  ", "\t", "\u00a0", "\u2028", "\u0085", "\u001c", "\ufeff", "\u3000"],
  ...["￭", "▁", "&#xFFED;", "</w>", "&amp;", "&quot;", "<skipped>", "\u0301", "\u200c", "\u200d"],
  ...["ఫోన్", "கா", "қа", "中", "。", "—", "😀", "𝒳", "𠀀"],
];

/** Lines full of what breaks tokenisers, mixed with any Unicode at all. */
export const awkwardLine = fc
  .array(
    fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...AWKWARD) }, fc.string({ unit: "grapheme", maxLength: 2 })),
    { maxLength: 25, size: "max" },
  )
  .map((parts) => parts.join("").replaceAll("\n", ""));
