import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import {
  describeError,
  InputError,
  joinLines,
  lastWords,
  plural,
  withFiles,
  writeStreamAtomically,
} from "@morphgrid/common";
import { z } from "zod";
import { Answers } from "./answers.ts";
import { formatSections, packBytes, Sections } from "./sections.ts";
import { defineMethod, type TrainingText } from "./segmenter.ts";

/*
 * A user's own segmenter. Its commands run in a fresh folder with the user's `files`, and what
 * `learn` leaves there is the model. So a step's key covers the scripts, and the model travels.
 */

const HEADER = "#morphgrid command 1";
const TEXT_FILE = "train.txt";

const savedSettings = z.object({
  apply: z.string(),
  files: z.array(z.string().refine((name) => !isAbsolute(name) && !name.split(/[/\\]/).includes(".."))),
});

async function shell(line: string, cwd: string, stdin: { input: string } | { inputFile: string }): Promise<string> {
  const { execa } = await import("execa");
  const result = await execa({
    shell: true,
    cwd,
    ...stdin,
    maxBuffer: 5e8,
    stripFinalNewline: false,
    reject: false,
  })`${line}`;
  if (result.exitCode !== 0) throw new Error(`The command "${line}" ${lastWords(result)}`);
  return result.stdout;
}

async function* trainingLines({ counts, sentences }: TrainingText): AsyncGenerator<string> {
  if (!sentences) for (const [word, count] of counts) yield `${word}\n`.repeat(count);
  else for await (const batch of sentences()) yield joinLines(batch.map((words) => words.join(" ")));
}

/** Pieces may carry the marks of subword-nmt or SentencePiece. */
function readPieces(word: string, line: string): string[] | undefined {
  const fields = line.replace(/\r$/, "").split(" ");
  const unmarked = fields.map((field, i) => (i < fields.length - 1 ? field.replace(/@@$/, "") : field));
  return [fields, unmarked, fields.with(0, fields[0].replace(/^▁/, ""))]
    .find((pieces) => pieces.join("") === word)
    ?.filter(Boolean);
}

async function segmentWords(apply: string, folder: string, words: readonly string[]): Promise<string[][]> {
  const lines = (await shell(apply, folder, { input: joinLines(words) })).split("\n");
  if (lines.at(-1) === "") lines.pop();
  if (lines.length !== words.length) {
    throw new Error(
      `The command "${apply}" wrote ${plural(lines.length, "line")} for ${plural(words.length, "word")}.`,
    );
  }
  return words.map((word, i) => {
    const pieces = readPieces(word, lines[i]);
    if (pieces) return pieces;
    throw new Error(`The command "${apply}" turned "${word}" into "${lines[i]}", whose pieces do not spell it.`);
  });
}

function readUserFiles(paths: readonly string[]): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  for (const path of paths) {
    const name = basename(path);
    if (files.has(name) || name === TEXT_FILE)
      throw new InputError(`${path}: the commands' folder has a ${name} already.`);
    try {
      files.set(name, readFileSync(path));
    } catch (error) {
      throw new InputError(describeError(error, path));
    }
  }
  return files;
}

export const command = defineMethod({
  description: "your own program",
  learnSettings: z.object({
    learn: z
      .string()
      .min(1)
      .optional()
      .describe(`A shell command that learns from ${TEXT_FILE}, which is also its input`),
    apply: z.string().min(1).describe("A shell command that turns each line, a word, into its pieces"),
    files: z.array(z.string()).default([]).describe("Scripts and data to copy into the commands' folder"),
  }),
  applySettings: z.object({}),
  files: { files: "" },
  reads: "sentences",
  learn: (text, { learn, apply, files }) =>
    withFiles(readUserFiles(files), async (folder) => {
      if (learn) {
        const inputFile = join(folder, TEXT_FILE);
        await writeStreamAtomically(inputFile, trainingLines(text));
        await shell(learn, folder, { inputFile });
        rmSync(inputFile, { force: true });
      }
      const names = readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
        .sort();
      const contents = names.map((name) => [name, readFileSync(join(folder, name))] as const);
      const sections = contents.map(([name, bytes], i) => [`file ${i + 1}`, packBytes(bytes, name)]);
      // A mistake in `apply` should show now, while its user is looking.
      await withFiles(contents, (copy) => segmentWords(apply, copy, [...text.counts.keys()].slice(0, 100)));
      return {
        model: formatSections(HEADER, { apply, files: names }, Object.fromEntries(sections)),
        facts: { files: names.length },
      };
    }),
  reader: {
    recognises: ([first]) => first === HEADER,
    load(lines, _settings, { name }) {
      const file = new Sections(lines, name);
      const { apply, files } = file.settings(savedSettings);
      const contents = files.map((path, i) => [path, file.bytes(`file ${i + 1}`)] as const);
      const answers = new Answers((words) => withFiles(contents, (folder) => segmentWords(apply, folder, words)));
      return { command: apply, prepare: (words) => answers.prepare(words), split: (word) => answers.get(word) };
    },
  },
});
