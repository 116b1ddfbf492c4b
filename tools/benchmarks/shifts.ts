// How often `corpus check` finds a planted shift with both ends within 20 lines, and what it finds in untouched corpora.
//   npx tsx tools/benchmarks/shifts.ts DATA_FOLDER [TRIALS]
import { CORPORA, loadSides, misalignments, plantAndFind } from "../planting.ts";

const [folder, trials = "100"] = process.argv.slice(2);

for (const [name, files] of Object.entries(CORPORA)) {
  const sides = await loadSides(folder, files);
  const errors: number[] = [];
  for (let seed = 1; seed <= Number(trials); seed++) {
    const { from, to, error } = await plantAndFind(sides, seed);
    if (error > 20) console.error(`${name}: missed lines ${from}–${to} by ${error}`);
    errors.push(error);
  }
  const median = errors.toSorted((a, b) => a - b)[errors.length >> 1];
  const untouched = (await misalignments(sides)).map(({ from, to }) => `${from}–${to}`).join(", ") || "none";
  const found = errors.filter((error) => error <= 20).length;
  console.log(
    `| ${name} | ${sides.sources.length.toLocaleString("en")} | ${found} of ${trials} | ${median} | ${untouched} |`,
  );
}
