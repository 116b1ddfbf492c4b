import { InputError } from "@morphgrid/common";
import { baseLanguage, normalFormOf, readColumns } from "@morphgrid/corpora";
import {
  BUILT_IN_HELP,
  builtInMetric,
  defaultTokenizer,
  METRICS,
  type Metric,
  scoreSystems,
  TOKENIZER_NAMES,
  type TokenizerName,
  tokenizerForScript,
} from "@morphgrid/evaluation";
import { fixed, pValue } from "@morphgrid/report/table";
import type { Command } from "commander";
import { language as languageCode } from "../corpus-options.ts";
import { addCommand, choiceOption, type Format, formatOption } from "../options.ts";
import { print, say } from "../output.ts";

interface Flags {
  ref: string[];
  hyp: string[];
  tokenize?: TokenizerName;
  language?: string;
  more?: string[];
  format: Format;
}

export function addCommands(program: Command): void {
  addCommand(program, "score", "score translations as sacreBLEU does", "score --ref test.fi --hyp baseline.fi ours.fi")
    .requiredOption("--ref <files...>", "one file for each reference")
    .requiredOption("--hyp <files...>", "one file for each system; - is standard input")
    .addOption(choiceOption("--tokenize <name>", "BLEU's tokeniser; by default it suits the language", TOKENIZER_NAMES))
    .option("--language <code>", "of the references; by default their script decides", languageCode)
    .option("--more <metrics...>", "further metrics: ter, or chrF with another β, such as chrf3")
    .addOption(formatOption())
    .action(score);
}

async function score({ ref, hyp, tokenize: named, language, more = [], format }: Flags): Promise<void> {
  const metrics: Record<string, Metric> = { ...METRICS };
  for (const name of more.map((given) => given.toLowerCase())) {
    const metric = builtInMetric(name);
    if (!metric) throw new InputError(`--more takes ${BUILT_IN_HELP}; not "${name}".`);
    metrics[name] = metric;
  }
  const names = Object.keys(metrics);
  const files = await readColumns([...ref, ...hyp]);
  if (files[0].length === 0) throw new InputError(`${ref[0]} is empty.`);
  const tokenize = named ?? (language ? defaultTokenizer(baseLanguage(language)) : tokenizerForScript(files[0]));
  const forms = files.map(normalFormOf);
  for (const [i, path] of [...ref, ...hyp].entries())
    if (forms[0] && forms[i] && forms[i] !== forms[0])
      say(
        `${path} is in ${forms[i]}, and ${ref[0]} in ${forms[0]}, so equal words count as different. The scores are of the files as they are, as in sacreBLEU.`,
      );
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
