import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sha256 } from "@morphgrid/common";
import { execa } from "execa";
import { chromium, type Page } from "playwright-core";
import { beforeAll, expect, type TestContext, test } from "vitest";
import { parse, stringify } from "yaml";
import { json, morphgrid, stepFolders, TOY, toyPairs, toyProject } from "./support/cli.ts";
import { changeExport } from "./support/exports.ts";
import { folderWith, need, ROOT } from "./support/files.ts";
import { python } from "./support/python.ts";

const ODD = '=1+1 </script><b>&_%$#{\\"';
const [KAZAKH, TAMIL] = ["Қазақша әғңөұүһі", "தமிழ்"];
const MARKUP = "<img/src=x></script>";
const STEMS = ["koira", "kissa", "talo", "järvi", "kala", "tie", "lintu"];
const CASES = { "": "nom", ssa: "ine", sta: "ela", lla: "ade", n: "gen" };
const FILES = {
  "train.tsv": toyPairs(600).map((pair) => pair.replace(/^(the dog.*)\.\t(.*)\.$/, `$1 ${MARKUP}.\t$2 ${MARKUP}.`)),
  "fi.stream": STEMS.flatMap((stem) =>
    Object.entries(CASES).map(([suffix, tag]) => `^${stem}${suffix}/${stem}<n><${tag}>$`),
  ),
  "size.sh": ["awk '{ print length($0) / 100 }' hypothesis"],
};
const STUDY = {
  annotation: { fi: { analyses: "fi.stream" } },
  training: { ...TOY.training, maxEpochs: 5 },
  scoring: { more: ["TER"], commands: { size: { command: "sh size.sh", files: ["size.sh"], lowerIsBetter: true } } },
  grid: {
    corpus: { [KAZAKH]: { size: 300 }, [TAMIL]: { size: 450 } },
    segmentation: { volt: { method: "volt", step: 10, maxMerges: 40 }, [ODD]: { method: "word", vocabulary: 3 } },
    seed: [1, 2, 3],
  },
};
const NO_PYTHON = { env: { MORPHGRID_PYTHON: "/nowhere" } };
let project: string;
/** The reports of the shipped studies. */
const studies = folderWith();
const read = (...path: string[]) => readFileSync(join(project, ...path), "utf8");

beforeAll(async () => {
  project = toyProject(STUDY, FILES);
  expect((await json(project, "run toy.yaml")).steps.failed).toBe(0);
  await morphgrid(project, "export toy --out results/toy");
  for (const command of ["report toy --out paper --with-text", "report results"])
    expect((await morphgrid(project, command, NO_PYTHON)).stderr).toBe("");
  const redraw = ["report", join(ROOT, "results"), "--out", studies];
  expect((await morphgrid(folderWith(), redraw, NO_PYTHON)).stderr).toBe("");
});

function checksums(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, sha256(readFileSync(join(folder, name)))]));
}

function copyOfProject(): string {
  const copy = folderWith();
  cpSync(project, copy, { recursive: true });
  return copy;
}

test("an export alone gives the store's figures and tables, byte for byte", () => {
  const [
    { "index.html": withText, ".files": _, ...fromStore },
    { "index.html": withoutText, ".files": __, ...fromExport },
  ] = ["paper", "results/toy/report"].map((folder) => checksums(join(project, folder)));
  expect(fromExport).toEqual(fromStore);
  expect(withText).not.toBe(withoutText);
  for (const figure of ["scores", "differences", "size", "curves", "curves-time", "volt", "errors", "synthesis"])
    expect(Object.keys(fromStore)).toEqual(
      expect.arrayContaining(["svg", "pdf", "png", "csv"].map((ending) => `${figure}.${ending}`)),
    );
});

test("every study is redrawn, and the figures that the docs show are what their exports give today", () => {
  expect(readdirSync(studies)).toEqual(readdirSync(join(ROOT, "results")));
  const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
  const shown = pages.flatMap((page) => [
    ...readFileSync(join(ROOT, page), "utf8").matchAll(/results\/([\w-]+)\/report\/([\w-]+\.svg)/g),
  ]);
  expect(shown.length).toBeGreaterThan(0);
  for (const [path, study, figure] of shown)
    expect(readFileSync(join(studies, study, figure), "utf8"), path).toBe(readFileSync(join(ROOT, path), "utf8"));
});

test("further metrics are scored and compared in their own direction", async () => {
  const [run] = await json(project, "results results/toy");
  const { steps } = JSON.parse(read("results/toy/export.json")).runs[0];
  const texts = [
    read(".morphgrid/steps", steps.translate, "test.txt"),
    read(".morphgrid/steps", steps.corpus, "test.target"),
  ];
  const [output, references] = texts.map((text) => text.trimEnd().split("\n"));
  expect(run.ter).toBeCloseTo(
    python("import sacrebleu\nresult = sacrebleu.corpus_ter(data[0], data[1:]).score", [output, references]),
    9,
  );
  expect(run.size).toBeGreaterThan(0.1);
  const [byChrf, byTer] = [await json(project, "compare toy"), await json(project, "compare toy --metric TER")];
  expect(byChrf[3]).toMatchObject({ verdict: "behind", lowerIsBetter: false });
  expect([byChrf[3].delta < 0, byTer[3].delta > 0, byTer[3].lowerIsBetter]).toEqual([true, true, true]);
  expect((await json(project, "compare toy --metric size"))[0].lowerIsBetter).toBe(true);
  expect((await morphgrid(project, "compare toy --metric chrf3")).stderr).toContain("Add it to scoring.more");
  const correlations = await json(project, "results toy --correlations");
  expect(
    correlations.find(({ first, second }: Record<string, string>) => first === "chrf" && second === "ter").pearson,
  ).toBeLessThan(-0.5);
});

test("compare goes along any axis, and sums up wins, ties and losses", async () => {
  const along = await json(project, `compare toy --along corpus --against ${TAMIL}`);
  expect(along.map(({ baseline }: { baseline: object }) => Object.values(baseline).join())).toEqual(
    [1, 2].flatMap(() => [`${TAMIL},volt`, `${TAMIL},${ODD}`]),
  );
  const verdicts = (await json(project, "compare toy")).map(({ verdict }: { verdict: string }) => verdict);
  const behind = verdicts.filter((verdict: string) => verdict === "behind").length;
  for (const option of ["--tally", "--all-pairs"])
    expect(await json(project, `compare toy ${option}`)).toMatchObject([
      { label: ODD, against: "volt", wins: 0, ties: 2 - behind, losses: 0, behind },
    ]);
  expect((await morphgrid(project, "compare toy --along corpos")).stderr).toContain('Did you mean "corpus"?');
});

test("analysing a run's files by hand gives what its step recorded", async () => {
  const { name, steps } = JSON.parse(read("results/toy/export.json")).runs[0];
  const file = (role: string, own: string) => join(".morphgrid/steps", steps[role], own);
  const files = `--hyp ${file("translate", "test.txt")} --ref ${file("corpus", "test.target")} --train ${file("corpus", "train.target")}`;
  const [direct] = await json(project, `analyse ${files} --language fi --analyses fi.stream`, NO_PYTHON);
  const [recorded] = JSON.parse((await morphgrid(project, ["analyse", name, "--format", "json"])).stdout);
  expect(recorded.analyses).toEqual(direct.analyses);
  const unlisted = await morphgrid(project, `analyse ${files} --language fi --word-list /dev/null`);
  expect([unlisted.exitCode, unlisted.stderr]).toEqual([2, "error: /dev/null: holds no words.\n"]);
  expect(direct.analyses[0].errors.inflection).toBeGreaterThan(0);
  expect((await morphgrid(project, "analyse results/toy")).stdout).toMatch(
    /^Classes of error\n.*Word accuracy by part of speech/s,
  );
  expect((await morphgrid(project, "analyse toy --table errors --format csv")).stdout).toContain(`,"'=1+1`);
  expect((await morphgrid(project, "analyse toy --tagger x")).stderr).toContain("--tagger is for files");
});

test("figures are drawn as the file declares them now, and a wrong one is refused with its line", async () => {
  const copy = copyOfProject();
  const declare = (...figures: object[]) =>
    writeFileSync(join(copy, "toy.yaml"), stringify({ ...parse(read("toy.yaml")), figures }));
  declare(
    { kind: "scores", name: "mine", metric: "ter", only: { corpus: TAMIL }, width: 8, title: "A <title>" },
    { kind: "fusion" },
  );
  cpSync(join(copy, "paper"), join(copy, "mine"), { recursive: true });
  writeFileSync(join(copy, "mine/own.svg"), "");
  await morphgrid(copy, "report toy.yaml --out mine");
  expect(readdirSync(join(copy, "mine"))).toEqual([
    ".files",
    "index.html",
    "mine.csv",
    "mine.pdf",
    "mine.png",
    "mine.svg",
    "own.svg",
    "tables",
  ]);
  expect(readFileSync(join(copy, "mine/mine.svg"), "utf8")).toMatch(/width="227pt".*TER on test.*A &lt;title&gt;/s);
  const page = readFileSync(join(copy, "mine/index.html"), "utf8");
  expect(page).toContain("nothing to draw yet for these figures: fusion");
  expect(page).toContain(`<b>mine.</b> Only ${TAMIL}. Means`);
  for (const [figure, message] of [
    [{ kind: "scores", only: { corpus: "x" } }, 'has no "x"'],
    [{ kind: "scores", metric: "chrf3" }, 'no run is scored by "chrf3"'],
    [{ kind: "length", metric: "ter" }, "a figure of lengths takes"],
    [{ kind: "volt", x: "time" }, "x is for figures of the kind curves"],
    [{ kind: "volt", name: "../x" }, "must be a plain file name"],
    [{ kind: "errors" }, 'two figures would be named "errors"'],
  ] as const) {
    declare({ kind: "errors" }, figure);
    const { stderr } = await morphgrid(copy, "run toy.yaml --dry-run");
    expect([stderr.includes(message), /toy\.yaml:\d+/.test(stderr)], stderr).toEqual([true, true]);
  }
});

test("a half-finished grid says what is missing, and a changed export is refused", async () => {
  const copy = copyOfProject();
  const folder = join(copy, "results/toy");
  const exported = JSON.parse(read("results/toy/export.json"));
  const [first, second, third] = exported.runs;
  const gone = [
    first.steps.analyse,
    second.steps.score,
    third.steps.score,
    ...exported.runs.slice(9).flatMap(({ steps }: { steps: object }) =>
      Object.values(steps)
        .slice(Object.keys(steps).indexOf("train"))
        .filter((key) => !Object.values(first.steps).includes(key)),
    ),
  ];
  changeExport(folder, (step) => (gone.includes(step.manifest.key) ? undefined : step));
  writeFileSync(
    join(folder, "export.json"),
    JSON.stringify({ ...exported, failures: { [third.steps.score]: "it <broke>" } }),
  );
  expect((await morphgrid(copy, "report results/toy")).stderr).toBe("");
  const page = readFileSync(join(folder, "report/index.html"), "utf8");
  for (const sentence of [
    "1 of 12 runs failed",
    "4 of 12 runs have not finished",
    "no analysis yet of 1 finished run",
    "it &#60;broke&#62;",
  ])
    expect(page).toContain(sentence);
  expect(readFileSync(join(folder, "report/tables/scores.md"), "utf8")).toMatch(/\d†?\? .*missing/s);
  changeExport(folder, ({ manifest, texts }) => ({
    manifest,
    texts: manifest.key === first.steps.score ? { ...texts, "test.bleu.tsv": "1\n" } : texts,
  }));
  expect((await morphgrid(copy, "compare results/toy --metric bleu")).stderr).toContain("was changed after the export");
});

test("a faulty metric command fails its own step and nothing else", async () => {
  const copy = copyOfProject();
  writeFileSync(join(copy, "size.sh"), "echo 1; echo Loading\n");
  const { stderr } = await morphgrid(
    copy,
    ["run", "toy.yaml", "--set", "seed=1", "--set", "segmentation=volt"],
    NO_PYTHON,
  );
  expect(stderr).toContain("score 2 is:\nLoading");
  expect(stepFolders(copy, "train")).toHaveLength(12);
  expect((await json(copy, "compare toy --metric size"))[0].missing).toBe("1 of 1 run failed");
  expect((await json(copy, "status toy"))[0]).toMatchObject({
    status: "done",
    detail: expect.stringContaining("failed"),
  });
  await morphgrid(copy, "export toy --out failed");
  expect(readFileSync(join(copy, "failed/export.json"), "utf8")).toMatch(/score 2 is:"/);
});

test("the LaTeX tables compile, and a figure's PDF is a page of its size", async (context) => {
  need(context, existsSync("/usr/bin/pdflatex") && existsSync("/usr/bin/pdfinfo"), "pdflatex and poppler-utils");
  const folders = [join(project, "paper"), ...readdirSync(studies).map((study) => join(studies, study))];
  const tables = folders.flatMap((folder) =>
    readdirSync(join(folder, "tables")).flatMap((name) =>
      name.endsWith(".tex") ? readFileSync(join(folder, "tables", name), "utf8") : [],
    ),
  );
  // Other scripts need XeLaTeX or LuaLaTeX, and a font.
  const body = tables.join("\n\\clearpage\n").replaceAll(KAZAKH, "kk").replaceAll(TAMIL, "ta");
  const preamble = String.raw`\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs,graphicx}\pdfpagewidth=80cm\pdfpageheight=80cm`;
  const cwd = folderWith({
    "all.tex": `${preamble}\\begin{document}\\includegraphics{scores}\n${body}\\end{document}`,
    "scores.pdf": readFileSync(join(project, "paper/scores.pdf")),
  });
  const { exitCode, stdout } = await execa("pdflatex", ["-halt-on-error", "-interaction=nonstopmode", "all.tex"], {
    cwd,
    reject: false,
  });
  expect(exitCode, stdout.slice(-1500)).toBe(0);
  expect(read("paper/tables/scores.tex")).toMatch(/\\textbf\{\d+\.\d\d\}.*\\searrow/s);
  expect((await execa("pdfinfo", ["scores.pdf"], { cwd })).stdout).toMatch(/Pages: +1\n.*Page size: +45\d x/s);
});

async function withPage(context: TestContext, path: string, drive: (page: Page) => Promise<void>): Promise<void> {
  need(context, existsSync("/usr/bin/chromium"), "Debian's chromium");
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  try {
    const page = await browser.newPage({ offline: true });
    const [address, events] = [pathToFileURL(join(project, path)).href, [] as string[]];
    page.on("request", (request) => events.push(request.url())).on("pageerror", (error) => events.push(error.message));
    page.on("console", (message) => events.push(message.text()));
    await page.goto(address);
    await drive(page);
    expect(events).toEqual([address]);
  } finally {
    await browser.close();
  }
}

test("the page works offline: verdict first, searchable translations, and the source of every number", (context) =>
  withPage(context, "paper/index.html", async (page) => {
    expect(await page.locator("h2").first().textContent()).toBe("Verdict");
    expect(await page.locator("ul").first().textContent()).toContain(` chrF++ behind ${TAMIL}, volt at this budget`);
    expect(await page.locator("ul").first().textContent()).toContain(`${TAMIL}, ${ODD} is `);
    expect(await page.locator("figure svg").first().textContent()).toContain(KAZAKH);
    for (const figure of await page.locator("figure svg").all()) {
      const box = await figure.boundingBox();
      expect([Number(box?.width) > 300, Number(box?.height) > 50]).toEqual([true, true]);
    }
    const rows = page.locator("#viewer tr:has(td)");
    expect(await rows.count()).toBe(25);
    await page.getByRole("button", { name: "Show more" }).click();
    expect(await rows.count()).toBe(60);
    await page.getByLabel("Search").fill("<IMG");
    const found = await rows.allTextContents();
    expect([found.length > 0, found.length < 60, found.every((text) => text.includes(MARKUP))]).toEqual([
      true,
      true,
      true,
    ]);
    expect(await page.locator("img, td b:has-text('&')").count()).toBe(0);

    await page.getByLabel("Search").fill("");
    const [reference, , crippled] = (await rows.first().locator("td").allTextContents()).slice(2);
    const marked = await rows.first().locator("td").last().locator("mark").allTextContents();
    expect([
      marked.length > 0,
      marked.every((word) => crippled.includes(word)),
      marked.includes("unk"),
      reference.includes("unk"),
    ]).toEqual([true, true, true, false]);
    expect(await page.locator("#viewer i").count()).toBeGreaterThan(0);
    await page.getByLabel("Segment boundaries").uncheck();
    expect(await page.locator("#viewer i").count()).toBe(0);
    await page.getByLabel("Right").selectOption({ index: 0 });
    await page.getByLabel("Only where they differ").check();
    expect(await rows.count()).toBe(0);

    await page.getByRole("link", { name: "details" }).first().click();
    expect(await page.locator("details[open] .steps").innerText()).toContain(sha256(read("train.tsv")));
  }));

test("without the corpus, the translations say that they lack sources and references", (context) =>
  withPage(context, "results/toy/report/index.html", async (page) => {
    expect(await page.getByRole("status").textContent()).toContain("lacks the sources and references");
    expect(await page.locator("#viewer th").count()).toBe(3);
  }));
