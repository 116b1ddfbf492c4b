import { InputError } from "@morphgrid/common";
import { readColumns } from "@morphgrid/corpora";
import {
  BUILT_IN_HELP,
  builtInMetric,
  METRICS,
  type Metric,
  scoreSystems,
  TOKENIZER_NAMES,
  type TokenizerName,
} from "@morphgrid/evaluation";
import { fixed, pValue } from "@morphgrid/report/table";
import type { Command } from "commander";
import { addCommand, choiceOption, type Format, formatOption } from "../options.ts";
import { print } from "../output.ts";

interface Flags {
  ref: string[];
  hyp: string[];
  tokenize: TokenizerName;
  more?: string[];
  format: Format;
}

export function addCommands(program: Command): void {
  addCommand(program, "score", "score translations as sacreBLEU does", "score --ref test.fi --hyp baseline.fi ours.fi")
    .requiredOption("--ref <files...>", "one file for each reference")
    .requiredOption("--hyp <files...>", "one file for each system; - is standard input")
    .addOption(choiceOption("--tokenize <name>", "BLEU's tokeniser", TOKENIZER_NAMES).default("13a"))
    .option("--more <metrics...>", "further metrics: ter, or chrF with another β, such as chrf3")
    .addOption(formatOption())
    .action(score);
}

async function score({ ref, hyp, tokenize, more = [], format }: Flags): Promise<void> {
  const metrics: Record<string, Metric> = { ...METRICS };
  for (const name of more.map((given) => given.toLowerCase())) {
    const metric = builtInMetric(name);
    if (!metric) throw new InputError(`--more takes ${BUILT_IN_HELP}; not "${name}".`);
    metrics[name] = metric;
  }
  const names = Object.keys(metrics);
  const files = await readColumns([...ref, ...hyp]);
  if (files[0].length === 0) throw new InputError(`${ref[0]} is empty.`);
  const scored = scoreSystems(files.slice(ref.length), files.slice(0, ref.length), { tokenize }, metrics);
  const systems = scored.map((scores, i) => ({ system: hyp[i], ...scores }));
  const tested = hyp.length > 1 ? names : [];
  print(format, systems, () => ({
    columns: [
      { title: "system" },
      ...names.map((name) => ({ title: metrics[name].label, format: fixed(2) })),
      ...tested.map((name) => ({ title: `p ${metrics[name].label}`, format: pValue })),
    ],
    rows: scored.map((row, i) => [hyp[i], ...names.map((name) => row[name]), ...tested.map((name) => row.p[name])]),
    notes: [
      ...names.map((name) => `${metrics[name].label}: ${scored[0].signatures[name]}`),
      ...(hyp.length > 1
        ? ["p is the paired bootstrap against the first system. It knows nothing of the variance between seeds."]
        : []),
    ],
  }));
}
