import { createRequire } from "node:module";

const locate = createRequire(import.meta.url).resolve;

/** These come with morphgrid, so that a figure has the same bytes on every machine. */
export const FONT_FILES = [
  locate("@expo-google-fonts/noto-sans/400Regular/NotoSans_400Regular.ttf"),
  locate("@expo-google-fonts/noto-sans-tamil/400Regular/NotoSansTamil_400Regular.ttf"),
  // For the arrow in en→fi.
  locate("@expo-google-fonts/noto-sans-symbols/400Regular/NotoSansSymbols_400Regular.ttf"),
];

export const FONT_FAMILY = "Noto Sans, Noto Sans Tamil, Helvetica, Arial, sans-serif";

interface Font {
  unitsPerEm: number;
  hasGlyphForCodePoint(point: number): boolean;
  glyphForCodePoint(point: number): { advanceWidth: number };
}

export class Fonts {
  readonly #widths = new Map<string, number | undefined>();

  private constructor(private readonly fonts: readonly Font[]) {}

  static async load(): Promise<Fonts> {
    const { openSync } = await import("fontkit");
    return new Fonts(FONT_FILES.map((path) => openSync(path) as Font));
  }

  #widthOf(character: string): number | undefined {
    if (!this.#widths.has(character)) {
      const point = character.codePointAt(0) as number;
      const font = this.fonts.find((one) => one.hasGlyphForCodePoint(point));
      this.#widths.set(character, font && font.glyphForCodePoint(point).advanceWidth / font.unitsPerEm);
    }
    return this.#widths.get(character);
  }

  /** In ems. A character that the fonts lack is taken to be square. */
  measure(text: string): number {
    return [...text].reduce((total, character) => total + (this.#widthOf(character) ?? 1), 0);
  }

  cover(text: string): boolean {
    return [...new Set(text)].every((character) => /\s/.test(character) || this.#widthOf(character) !== undefined);
  }
}
