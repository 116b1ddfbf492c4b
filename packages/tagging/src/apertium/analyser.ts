import { buffer } from "node:stream/consumers";
import { describeError, InputError, lastWords, readBytes, withFiles } from "@morphgrid/common";
import { escapeText, type StreamItem, StreamReader } from "./stream.ts";

export const ANALYSER_ADVICE =
  "An analyser is the *.automorf.bin or *.automorf.hfst file of an Apertium language package, such as apertium-tur. " +
  "Install one with apt, or build it from https://github.com/apertium.";

/** By the first bytes of a transducer. */
const PROGRAMS = [
  { magic: "LTTB", program: "lt-proc", from: "lttoolbox" },
  { magic: "HFST", program: "hfst-proc", from: "hfst" },
];

/** What the programs take for the end of a request or of the file. */
const END_OF_INPUT = /[\0\uFFFF]/g;

/** A morphological analyser, run by `lt-proc` or `hfst-proc`. */
export class Analyser {
  readonly #tool: (typeof PROGRAMS)[number];

  constructor(
    readonly transducer: Buffer,
    private readonly name: string,
  ) {
    const tool = PROGRAMS.find(({ magic }) => transducer.toString("latin1", 0, magic.length) === magic);
    if (!tool) throw new InputError(`${name} is not a transducer of lttoolbox or HFST. ${ANALYSER_ADVICE}`);
    this.#tool = tool;
  }

  static async read(path: string): Promise<Analyser> {
    const bytes = await buffer(readBytes(path)).catch((error) => {
      throw new InputError(`${describeError(error, path)}. ${ANALYSER_ADVICE}`);
    });
    return new Analyser(bytes, path);
  }

  /** Analyses each text by itself, so that no multiword spans two. */
  async analyse(texts: readonly string[]): Promise<StreamItem[][]> {
    const { execa } = await import("execa");
    const { program, from } = this.#tool;
    // A NUL ends a request. Without the line end before it, the last word of some requests is lost.
    // The programs pass on what is in brackets, so each answer bears its request's number.
    const input = texts.map((text, i) => `[${i}]${escapeText(text.replace(END_OF_INPUT, "\uFFFD"))}\n\0`).join("");
    const result = await withFiles([["analyser", this.transducer]], (cwd) =>
      execa(program, ["-z", "-w", "analyser"], {
        cwd,
        input,
        env: { LC_ALL: "C.UTF-8" },
        maxBuffer: 5e8,
        reject: false,
      }),
    );
    if (result.code === "ENOENT") {
      throw new InputError(
        `${this.name} needs ${program}, which is not installed. It comes with ${from} ("apt install ${from}").`,
      );
    }
    const answers = result.stdout.split("\0");
    if (result.failed || answers.length <= texts.length)
      throw new InputError(`${program} on ${this.name} ${lastWords(result)}`);
    const lost = texts.findIndex((_, i) => !answers[i].startsWith(`[${i}]`));
    if (lost >= 0)
      throw new InputError(
        `${program} on ${this.name} lost its place after ${JSON.stringify(texts[Math.max(0, lost - 1)])}.`,
      );
    const reader = new StreamReader(`the output of ${program}`);
    return texts.map((_, i) => reader.read(answers[i].replace(/\n$/, "")));
  }
}
