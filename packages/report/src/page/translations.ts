import { groupBy } from "@morphgrid/common";
import { canonical } from "@morphgrid/corpora";
import { cellsOf, describeLabels, describeShared, type Study } from "@morphgrid/results";
import { cutsFile, type RunRecord } from "@morphgrid/store";
import { element } from "./html.ts";
import { CUT, startViewer, type TestSetView } from "./viewer.ts";

/** Of output, over the whole page, so that it stays quick to open. */
const MAX_CHARACTERS = 3_000_000;

function linesOf(text: string | undefined): string[] | undefined {
  return text?.split("\n").slice(0, -1);
}

/** A run's output with a mark wherever its segmenter cuts a word. */
function markedOutput({ text, testSet }: Study, { steps }: RunRecord): string[] {
  const cuts = linesOf(text(steps.analyse, cutsFile(testSet)));
  return (linesOf(text(steps.translate, `${testSet}.txt`)) ?? []).map(canonical).map((line, i) => {
    const offsets = [0, ...(cuts?.[i]?.match(/\d+/g) ?? []).map(Number)];
    return offsets.map((start, n) => line.slice(start, offsets[n + 1]).replaceAll(CUT, "")).join(CUT);
  });
}

/** For each test set, the output of every cell's first finished seed. */
function testSetViews(study: Study): TestSetView[] {
  const { record, manifest, text, testSet } = study;
  const runs = cellsOf(record).flatMap(
    (cell) =>
      cell.runs.find(({ steps }) => manifest(steps.score) && manifest(steps.translate)?.files[`${testSet}.txt`]) ?? [],
  );
  const groups = groupBy(runs, ({ steps }) => {
    const files = manifest(steps.testset ?? steps.corpus)?.files ?? {};
    return `${files[`${testSet}.source`]} ${files[`${testSet}.target`]}`;
  });
  return [...groups.values()].map((own) => {
    const outputs = own.map((run) => markedOutput(study, run));
    let [shown, characters] = [0, 0];
    while (shown < outputs[0].length && characters < (MAX_CHARACTERS * own.length) / runs.length) {
      for (const lines of outputs) characters += (lines[shown]?.length ?? 0) + 1;
      shown++;
    }
    const corpusText = (side: string): string[] | undefined =>
      own
        .reduce<string[] | undefined>(
          (found, { steps }) => found ?? linesOf(text(steps.testset ?? steps.corpus, `${testSet}.${side}`)),
          undefined,
        )
        ?.slice(0, shown);
    return {
      name:
        describeShared(
          own.map(({ cell }) => cell),
          record.axes,
        ) || testSet,
      total: outputs[0].length,
      sources: corpusText("source"),
      references: corpusText("target"),
      systems: own.map(({ cell, seed }, i) => ({
        name: [describeLabels(cell), `seed ${seed}`].filter(Boolean).join(", "),
        lines: outputs[i].slice(0, shown),
      })),
    };
  });
}

export function translationsView(study: Study): string {
  const views = testSetViews(study);
  if (views.length === 0) return element("p", "No run has written any yet.");
  return `<div id="viewer">
<form>
<label>Test set <select name="set"></select></label>
<label>Left <select name="left"></select></label>
<label>Right <select name="right"></select></label>
<label>Search <input name="search" type="search"></label>
<label><input name="differing" type="checkbox"> Only where they differ</label>
<label><input name="cuts" type="checkbox" checked> Segment boundaries</label>
</form>
<p class="note" role="status"></p>
<table></table>
<button type="button">Show more</button>
</div>
<script type="application/json" id="translations">${JSON.stringify(views).replaceAll("<", "\\u003c")}</script>
<script>(${startViewer})(${JSON.stringify(CUT)})</script>`;
}
