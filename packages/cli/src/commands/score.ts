import { InputError } from "@morphgrid/common";
import { readColumns } from "@morphgrid/corpora";
import { METRIC_NAMES, METRICS, scoreSystems, TOKENIZER_NAMES, type TokenizerName } from "@morphgrid/evaluation";
import { fixed, pValue } from "@morphgrid/report";
import type { Command } from "commander";
import { addCommand, choiceOption, type Format, formatOption } from "../options.ts";
import { print } from "../output.ts";

interface Flags {
  ref: string[];
  hyp: string[];
  tokenize: TokenizerName;
  format: Format;
}

export function addCommands(program: Command): void {
  addCommand(program, "score", "score translations as sacreBLEU does", "score --ref test.fi --hyp baseline.fi ours.fi")
    .requiredOption("--ref <files...>", "one file for each reference")
    .requiredOption("--hyp <files...>", "one file for each system; - is standard input")
    .addOption(choiceOption("--tokenize <name>", "BLEU's tokeniser", TOKENIZER_NAMES).default("13a"))
    .addOption(formatOption())
    .action(score);
}

async function score({ ref, hyp, tokenize, format }: Flags): Promise<void> {
  const files = await readColumns([...ref, ...hyp]);
  if (files[0].length === 0) throw new InputError(`${ref[0]} is empty.`);
  const systems = scoreSystems(files.slice(ref.length), files.slice(0, ref.length), { tokenize }).map((scores, i) => ({
    system: hyp[i],
    ...scores,
  }));
  const tested = hyp.length > 1 ? METRIC_NAMES : [];
  print(format, systems, () => ({
    columns: [
      { title: "system" },
      ...METRIC_NAMES.map((name) => ({ title: METRICS[name].label, format: fixed(2) })),
      ...tested.map((name) => ({ title: `p ${METRICS[name].label}`, format: pValue })),
    ],
    rows: systems.map((row) => [
      row.system,
      ...METRIC_NAMES.map((name) => row[name]),
      ...tested.map((name) => row.p[name]),
    ]),
    notes: [
      ...METRIC_NAMES.map((name) => `${METRICS[name].label}: ${systems[0].signatures[name]}`),
      ...(hyp.length > 1
        ? ["p is the paired bootstrap against the first system. It knows nothing of the variance between seeds."]
        : []),
    ],
  }));
}
