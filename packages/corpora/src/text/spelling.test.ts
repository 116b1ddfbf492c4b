import fc from "fast-check";
import { expect, test } from "vitest";
import { canonical, respell, spellingOf } from "./spelling.ts";

test.each([
  ["soft hyphens", "jär\u00advi\u00adssä", "järvissä"],
  ["marks of direction", "\u200fשלום\u202c \ufeffx", "שלום x"],
  ["joiners between Latin letters", "Auf\u200clage\u200b ja\u200d", "Auflage ja"],
  ["a mark between a letter and its accent", "a\u200e\u0308", "ä"],
])("drops %s", (_, text, expected) => expect(canonical(text)).toBe(expected));

test.each(["می\u200cروم", "അവന്\u200d.", "ශ්\u200dරී", "👩\u200d🌾", "ខ្ញុំ\u200bទៅ", "ᠬᠠᠷ\u180eᠠ"])(
  "keeps what %s needs",
  (text) => expect(canonical(text)).toBe(text),
);

test("equivalent texts have one spelling, which stays as it is", () => {
  const unit = fc.constantFrom(..."aäếṩ \u0323\u0308\u00ad\u200b\u200c\u200dক\u09df\u09bcខ한ی");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(canonical(text.normalize("NFD"))).toBe(canonical(text));
      expect(canonical(canonical(text))).toBe(canonical(text));
    }),
    { numRuns: 3000 },
  );
});

test.each(["yö järvi", "yo\u0308 ja\u0308rvi", "ম\u09dfলা কো", "\u095b\u0930\u093e cafe\u0301"])(
  "%s comes back in its own spelling",
  (text) => expect(respell(canonical(text), spellingOf([text]))).toBe(text),
);
