import { createRequire } from "node:module";
import type { Font } from "fontkit";

/** These come with morphgrid, so that a figure has the same bytes on every machine. */
const FONT_FILES = [
  "@expo-google-fonts/noto-sans/400Regular/NotoSans_400Regular.ttf",
  "@expo-google-fonts/noto-sans-tamil/400Regular/NotoSansTamil_400Regular.ttf",
  // For the arrow in en→fi.
  "@expo-google-fonts/noto-sans-symbols/400Regular/NotoSansSymbols_400Regular.ttf",
];

export const FONT_FAMILY = "Noto Sans, Noto Sans Tamil, Helvetica, Arial, sans-serif";

/** In ems, from the start of the baseline. */
export interface Typeset {
  width: number;
  /** An SVG path, a thousand times the size. */
  path: string;
}

export class Fonts {
  readonly #known = new Map<string, Typeset | undefined>();

  private constructor(private readonly fonts: readonly Font[]) {}

  static async load(): Promise<Fonts> {
    const { openSync } = await import("fontkit");
    const { resolve } = createRequire(import.meta.url);
    return new Fonts(FONT_FILES.map((file) => openSync(resolve(file)) as Font));
  }

  /** The stretches of a text, each with the first font that has its characters. A mark stays with its letter. */
  #runsOf(text: string): { font: Font; text: string }[] | undefined {
    const runs: { font: Font; text: string }[] = [];
    for (const cluster of text.match(/.[\p{M}\p{Cf}]*/gsu) ?? []) {
      const font = this.fonts.find((one) => one.hasGlyphForCodePoint(cluster.codePointAt(0) as number));
      const last = runs.at(-1);
      if (!font) return undefined;
      if (last?.font === font) last.text += cluster;
      else runs.push({ font, text: cluster });
    }
    return runs;
  }

  #typeset(text: string): Typeset | undefined {
    const runs = this.#runsOf(text);
    let [x, path] = [0, ""];
    for (const { font, text: own } of runs ?? []) {
      const { glyphs, positions } = font.layout(own);
      const scale = 1000 / font.unitsPerEm;
      for (const [i, { xAdvance, xOffset, yOffset }] of positions.entries()) {
        path += glyphs[i].path.transform(scale, 0, 0, -scale, x + xOffset * scale, -yOffset * scale).toSVG();
        x += xAdvance * scale;
      }
    }
    return runs && { width: x / 1000, path };
  }

  /** Nothing, if the fonts lack one of its characters. */
  typeset(text: string): Typeset | undefined {
    if (!this.#known.has(text)) this.#known.set(text, this.#typeset(text));
    return this.#known.get(text);
  }
}
