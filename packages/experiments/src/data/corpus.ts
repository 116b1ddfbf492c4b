import { plural } from "@morphgrid/common";
import { type CorpusSettings, describeDrops, describeLines, mapFiles, prepareCorpus } from "@morphgrid/corpora";
import { checkUnchanged } from "../steps/files.ts";
import type { NoInputs, TextKind } from "../steps/step.ts";

const MAX_WARNINGS = 8;

/** Its settings name files by their hashes. Raise the version too when a public corpus's checksum changes. */
export const corpus: TextKind<CorpusSettings, NoInputs> = {
  version: 3,
  changed: "text is read in one spelling, and its words by Unicode's rules",
  portable: false,
  runsIn: "thread",
  readsInput: () => true,
  async perform({ step: { settings, paths = {} }, out }, reporter) {
    const facts = await prepareCorpus(
      mapFiles(settings, (hash) => paths[hash]),
      out,
      reporter,
    );
    await checkUnchanged(paths);
    // Overlap with training is left out here, since the summary says that it was removed.
    const warnings = facts.checks.flatMap(({ part, file, findings }) =>
      findings
        .filter(
          ({ kind, severity }) =>
            severity !== "info" && !(part === "train" && ["overlap", "duplicates", "empty"].includes(kind)),
        )
        .map((finding) => `${part}${file > 1 ? ` file ${file}` : ""}, ${describeLines(finding)}: ${finding.message}`),
    );
    for (const warning of warnings.slice(0, MAX_WARNINGS)) reporter.say(warning);
    if (warnings.length > MAX_WARNINGS)
      reporter.say(`the report lists ${plural(warnings.length - MAX_WARNINGS, "more finding")}`);
    const { train, ...sets } = facts.pairs;
    const drops = describeDrops(facts.dropped);
    const sizes = [
      ...(train > 0 ? [plural(train, "training pair")] : []),
      ...Object.entries(sets).flatMap(([name, size]) => {
        const seen = facts.seen?.[name]?.length;
        return size > 0
          ? `${size.toLocaleString("en")} ${name}${seen ? ` (less ${seen} that occur in training)` : ""}`
          : [];
      }),
    ].join(", ");
    return { facts, summary: drops ? `${sizes}; left out: ${drops}` : sizes };
  },
};
