import { plural } from "@morphgrid/common";
import type { Side } from "../settings.ts";
import { type Finding, Tally } from "./finding.ts";

/** What UTF-8 turns into when it is read as Windows-1252 or Latin-1: a lead byte, then a continuation byte. */
const MOJIBAKE = /[ÃÂÐÑÄÅ][\u0080-\u00a9\u00ac-\u00b3\u00b5-\u00ba\u00bc-\u00bfŸ‡‰ˆ˜™]|â€|à[¤-º][\u0080-\u00bf]/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this looks for
const UNPRINTABLE = /[\uFFFD\u0001-\u0008\u000e-\u001f\u007f-\u0084\u0086-\u009f]/;
const ESCAPE = /&(amp|lt|gt|quot|apos|nbsp|#\d+|#x[\da-f]+);/i;
const SUBWORD_MARK = /\S@@ |(^| )(▁|##|￭)\p{L}/u;
/** French puts a space before ? and !, so only full stops and commas tell. */
const SPACED_PUNCTUATION = /\S [.,]( |$)/;
const ATTACHED_PUNCTUATION = /[^\s.][.,]( |$)/;
const NON_ASCII = /[\u0080-\uffff]/;

/** Watches one side's lines for what goes wrong with text as such. */
export class TextFaults {
  readonly #broken = new Tally();
  readonly #escaped = new Tally();
  readonly #segmented = new Tally();
  readonly #spaced = new Tally();
  readonly #composed = new Tally();
  readonly #decomposed = new Tally();
  #attached = 0;
  #lines = 0;

  constructor(private readonly side: Side) {}

  add(text: string, line: number): void {
    this.#lines++;
    if (UNPRINTABLE.test(text) || MOJIBAKE.test(text)) this.#broken.add(line);
    if (ESCAPE.test(text)) this.#escaped.add(line);
    if (SUBWORD_MARK.test(text)) this.#segmented.add(line);
    if (SPACED_PUNCTUATION.test(text)) this.#spaced.add(line);
    else if (ATTACHED_PUNCTUATION.test(text)) this.#attached++;
    if (!NON_ASCII.test(text)) return;
    if (text.normalize("NFC") !== text) this.#decomposed.add(line);
    else if (text.normalize("NFD") !== text) this.#composed.add(line);
  }

  /** The normal form of most lines, if any shows one. */
  get form(): "NFC" | "NFD" | undefined {
    if (this.#decomposed.count > this.#composed.count) return "NFD";
    return this.#composed.count > 0 ? "NFC" : undefined;
  }

  findings(): Finding[] {
    const lines = ({ count }: Tally): string => plural(count, `${this.side} line`);
    const findings = [
      ...this.#broken.finding(
        "broken",
        "warning",
        `${lines(this.#broken)} with control characters, U+FFFD or text decoded wrongly, such as "Ã¤"`,
      ),
      ...this.#escaped.finding("escaped", "warning", `${lines(this.#escaped)} with HTML escapes such as "&amp;"`),
    ];
    if (this.#segmented.count > 0.05 * this.#lines) {
      findings.push(
        ...this.#segmented.finding(
          "segmented",
          "warning",
          `${lines(this.#segmented)} with subword marks; morphgrid expects raw text`,
        ),
      );
    }
    if (this.#spaced.count > this.#attached / 4 && this.#spaced.count > 0.05 * this.#lines) {
      const message = `${lines(this.#spaced)} with a space before punctuation; scores on tokenised text do not compare with published ones`;
      findings.push(...this.#spaced.finding("tokenised", "warning", message));
    }
    if (this.#composed.count > 0) {
      const [rarer, form] =
        this.#composed.count < this.#decomposed.count
          ? [this.#composed, "in NFC, unlike"]
          : [this.#decomposed, "not in NFC, unlike"];
      findings.push(
        ...rarer.finding(
          "normalisation",
          "warning",
          `${lines(rarer)} ${form} the rest; experiments read both alike, but other programs may not`,
        ),
      );
    }
    return findings;
  }
}
