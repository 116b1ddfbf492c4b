import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadExperiment, loadProfile } from "@morphgrid/experiments";
import { openSqlite } from "@morphgrid/store";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { morphgrid, TOY, toyPairs } from "./support/cli.ts";
import { fileWith, folderWith, ROOT } from "./support/files.ts";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
const everywhere = (language: string) => PAGES.flatMap((page) => blocks(page, language).map((code) => [page, code]));

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const anchorsOf = (path: string) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(everywhere("yaml"))("a YAML example of %s is valid", async (_, code) => {
  if (code.includes("cluster.yaml"))
    return expect(await loadProfile(fileWith(code, "cluster.yaml"))).toHaveProperty("partition");
  const given = parse(code);
  if ("paradigms" in given || "classes" in given)
    return expect(read("configs/fusion/es.yaml")).toContain(Object.keys(given)[0]);
  // A fragment gets what it leaves out: a corpus, the axes that it names, and tags.
  const target = Object.keys(given.annotation ?? {}).find((language) => language !== "en") ?? "fi";
  const axes = given.figures
    ? { corpus: { "en→fi": {}, "en→tr": { target: "tr", train: "tr.tsv" } } }
    : { "model.kind": ["latent"] };
  const context = given.task
    ? {}
    : {
        annotation: { [target]: { tagger: "tagger" } },
        corpus: { ...TOY.corpus, target, ...given.corpus },
        ...((given.figures || given.published) && { grid: axes }),
      };
  const { cells } = await loadExperiment(
    fileWith(stringify({ ...context, ...given, corpus: context.corpus ?? given.corpus }), "a.yaml"),
  );
  expect(cells.length).toBeGreaterThan(0);
});

test("the docs' commands and their options exist", async () => {
  const helps = new Map<string, string>();
  for (const [page, code] of everywhere("sh")) {
    for (const [, first, second, rest] of code
      .replaceAll("\\\n", " ")
      .matchAll(/\bmorphgrid (\w+) ?(\w*)([^#|\n]*)/g)) {
      const method = first === "segment" && second === "learn" ? rest.split(" ")[1] : "";
      const command = ["segment", "tag", "corpus", "align", "job", "generate"].includes(first)
        ? `${first} ${second} ${method}`.trim()
        : first;
      if (!helps.has(command)) helps.set(command, (await morphgrid(ROOT, `${command} --help`)).stdout);
      for (const part of [`morphgrid ${command.split(" ", 2).join(" ")}`, ...(rest.match(/--[a-z-]+/g) ?? [])])
        expect(helps.get(command), page).toContain(part);
    }
  }
});

test("the sample queries find rows", async () => {
  const folder = folderWith();
  cpSync(join(ROOT, "tests/fixtures/format-1/store"), join(folder, ".morphgrid"), { recursive: true });
  await morphgrid(folder, "status");
  const database = openSqlite(join(folder, ".morphgrid/morphgrid.sqlite"), { readonly: true });
  expect(everywhere("sql").map(([, query]) => database.prepare(query).all().length > 0)).toEqual([true, true]);
});

test("the tutorial runs as it is written", async () => {
  const page = "docs/tutorial.md";
  const cwd = folderWith({ "corpus.tsv": toyPairs(1100), "study.yaml": blocks(page, "yaml")[0] });
  const script = `morphgrid() { node "$0" "$@"; }\n${blocks(page, "sh").join("")}`;
  const { exitCode, stderr } = await execa("bash", ["-ec", script, join(ROOT, "bin/morphgrid.js")], {
    cwd,
    reject: false,
  });
  expect(exitCode, stderr).toBe(0);
  expect(["report/scores.pdf", "results/study/export.json"].map((name) => existsSync(join(cwd, name)))).toEqual([
    true,
    true,
  ]);
});

test("every shipped experiment can be planned without its corpora", async () => {
  for (const name of readdirSync(join(ROOT, "experiments")).filter((file) => file.endsWith(".yaml"))) {
    const { exitCode, stderr } = await morphgrid(folderWith(), ["run", join(ROOT, "experiments", name), "--dry-run"]);
    expect(exitCode, stderr).toBe(0);
  }
});
