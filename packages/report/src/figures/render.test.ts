import { expect, test } from "vitest";
import { Fonts } from "./fonts.ts";
import { renderForPrint, renderSvg } from "./render.ts";

test("the fonts that come along have Kazakh, Tamil and the marks of our labels", async () => {
  const fonts = await Fonts.load();
  expect(["Қазақ әғқңөұүһі", "தமிழ்", "en→fi † × − –", "中"].map((text) => fonts.typeset(text) !== undefined)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test.each(["әғ", "தம"])(
  "the letters of %s are drawn, each in its own way, beside an arrow and a ligature",
  async (letters) => {
    async function draw(text: string): Promise<string> {
      const svg = await renderSvg({
        data: { values: [{}] },
        mark: { type: "text", text: `fi→${text}`, align: "left" },
        width: 40,
        height: 20,
      });
      return (await renderForPrint(svg)).png.toString("base64");
    }
    expect(new Set([await draw(letters[0]), await draw(letters[1]), await draw(" ")]).size).toBe(3);
  },
);
