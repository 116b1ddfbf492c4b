// Tiny random models of each family stand in for the published ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { hasCheckpoint, morphgrid, stepFolders, TOY, toyPairs, toyProject, until } from "./support/cli.ts";
import { fileWith, folderWith, ROOT } from "./support/files.ts";
import { peer, python } from "./support/python.ts";

// Every cell loads transformers, which takes long on a busy machine.
vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 });

const WITH_LIBRARIES = { env: { MORPHGRID_PYTHON: peer("python"), HF_HUB_OFFLINE: "1" } };
const PAIRS = toyPairs(330);
const FILES = { "train.tsv": PAIRS.slice(0, 300), "dev.tsv": PAIRS.slice(300, 320), "test.tsv": PAIRS.slice(326) };
const SOURCES = FILES["test.tsv"].map((pair) => pair.split("\t")[0]);
const corpus = { source: "en", target: "fi", train: "train.tsv", dev: "dev.tsv", test: "test.tsv" };
const models = folderWith();
const model = (name: string, rest = {}) => ({ pretrained: join(models, name), ...rest });

/** Runs a cell for each system, and gives what the steps of each wrote. */
async function runAll(systems: Record<string, object>, changes = {}) {
  const project = toyProject({ corpus, grid: { system: systems }, ...changes }, FILES);
  const { stderr, exitCode } = await morphgrid(project, "run toy.yaml", WITH_LIBRARIES);
  expect(exitCode, stderr).toBe(0);
  const { runs } = JSON.parse(readFileSync(join(project, ".morphgrid/experiments/toy.json"), "utf8"));
  const read = (cell: string, role: string, name: string) =>
    readFileSync(join(project, ".morphgrid/steps", runs[Object.keys(systems).indexOf(cell)].steps[role], name), "utf8");
  return { project, stderr, read };
}

beforeAll(async () => {
  // Their tokenizers lack ä, but have what T5's prefix needs.
  const text = fileWith(PAIRS.map((pair) => `translate English to Finnish: ${pair.replaceAll("ä", "a")}`));
  await execa(peer("python"), [join(ROOT, "tests/support/tiny_models.py"), text, models]);
});

test("untuned, each family translates as it does in transformers", async () => {
  const uses = {
    nllb: { src_lang: "eng_Latn", code: "fin_Latn" },
    m2m: { src_lang: "en", code: "__fi__" },
    mbart: { src_lang: "en_XX", start: "fi_FI" },
    mbart50: { src_lang: "en_XX", code: "fi_FI" },
    marian: { prefix: ">>fin<< " },
    ...Object.fromEntries(["t5", "mt5", "byt5"].map((name) => [name, { prefix: "translate English to Finnish: " }])),
  };
  const { read } = await runAll(
    Object.fromEntries(Object.keys(uses).map((name) => [name, model(name, { fineTune: "none" })])),
  );
  const theirs = python(
    `
import transformers as t
result = {}
for name, use in data["uses"].items():
    folder = f"{data['models']}/{name}"
    tokenizer = t.AutoTokenizer.from_pretrained(folder, **{key: use[key] for key in use if key == "src_lang"})
    model = t.AutoModelForSeq2SeqLM.from_pretrained(folder)
    settings = {setting: tokenizer.convert_tokens_to_ids(use[key]) for key, setting in (("code", "forced_bos_token_id"), ("start", "decoder_start_token_id")) if key in use}
    result[name] = []
    for line in data["sources"]:
        inputs = tokenizer(use.get("prefix", "") + line, return_tensors="pt")
        [ids] = model.generate(**inputs, **settings, num_beams=2, max_length=48 * (inputs["input_ids"].shape[1] // 16) + 64)
        result[name].append(" ".join(tokenizer.decode(ids, skip_special_tokens=True).replace("__fi__", "").split()))`,
    { uses, models, sources: SOURCES },
  );
  for (const name of Object.keys(uses))
    expect(read(name, "translate", "test.txt").split("\n").slice(0, -1), name).toEqual(theirs[name]);
  expect(new Set(Object.values(theirs).flat()).size).toBeGreaterThan(8);
});

describe("fine-tuning", () => {
  const fast = { learningRate: 0.02 };
  let study: Awaited<ReturnType<typeof runAll>>;
  beforeAll(async () => {
    study = await runAll(
      {
        keep: model("t5", { ...fast, vocabulary: "keep" }),
        characters: model("t5", fast),
        extend: model("mbart50", { ...fast, vocabulary: "extend", codes: { source: "de_DE" } }),
        lora: model("marian", { ...fast, fineTune: "lora", rank: 2, vocabulary: "keep" }),
      },
      {
        corpus: { ...corpus, target: "et" },
        training: { ...TOY.training, maxEpochs: 14, warmup: 10 },
        decoding: { beam: 1 },
      },
    );
  });
  const facts = (cell: string, role: string) => JSON.parse(study.read(cell, role, "manifest.json")).facts;

  test("only a model whose vocabulary has been fitted can write the letter that it lacked", () => {
    const written = ["keep", "characters", "extend"].map((cell) =>
      study.read(cell, "translate@dev", "dev.txt").includes("jä"),
    );
    expect(written).toEqual([false, true, true]);
    const [characters, extend] = ["characters", "extend"].map((cell) => facts(cell, "encode"));
    expect([characters.before.unknownRate > 0, characters.target.unknownRate]).toEqual([true, 0]);
    expect(extend.added).toBeGreaterThan(characters.added + 3);
    expect(study.stderr).toMatch(
      /done adapt characters.*pieces a target word, [\d.]+% of them unknown; with \d new token/,
    );
  });

  test("LoRA trains only its adapters, and learns", () => {
    const { curve } = JSON.parse(study.read("lora", "train", "manifest.json"));
    expect(facts("lora", "train").parameters).toBe(2 * 16 * (32 + 32));
    expect(curve.at(-1).devLoss).toBeLessThan(0.9 * curve[0].devLoss);
  });

  test.each(["characters", "extend"])(
    "exported to CTranslate2, the %s model translates as it does here",
    async (cell) => {
      const { stderr } = await morphgrid(study.project, `model export toy/${cell}/seed1 --out ${cell}`, WITH_LIBRARIES);
      expect(stderr).toContain("Wrote");
      const input = [...SOURCES, "", "the cät. in lake."].join("\n");
      const theirs = await execa(peer("python"), [join(study.project, cell, "translate.py"), "--threads=1"], {
        input,
        stripFinalNewline: false,
      });
      expect(theirs.stdout).toBe(
        (await morphgrid(study.project, `translate toy/${cell}/seed1`, { ...WITH_LIBRARIES, input })).stdout,
      );
    },
  );
});

test("an unseen language gets a code, and a stopped run ends with the same weights", async () => {
  const settings = {
    corpus: { ...corpus, target: "hsb" },
    system: model("m2m"),
    training: { ...TOY.training, maxEpochs: 6 },
  };
  const [whole, stopped] = [toyProject(settings, FILES), toyProject(settings, FILES)];
  expect((await morphgrid(whole, "run toy.yaml", WITH_LIBRARIES)).stderr).toContain("new language code: <hsb>");
  const run = morphgrid(stopped, "run toy.yaml --checkpoint-every 0.1", WITH_LIBRARIES);
  await until(() => hasCheckpoint(stopped));
  run.kill("SIGTERM");
  await run;
  await morphgrid(stopped, "run toy.yaml", WITH_LIBRARIES);
  const [ours, resumed] = [whole, stopped].map((project) => stepFolders(project, "train-")[0]);
  expect(readFileSync(join(resumed, "log.txt"), "utf8")).toContain("resumed after update");
  // The two notes in a file's header stand in any order.
  const checksum = (folder: string) =>
    /"crc32":"\w+"/.exec(readFileSync(join(folder, "model.safetensors"), "latin1"))?.[0];
  expect(checksum(resumed)).toBe(checksum(ours) ?? "a checksum");
});

test.each<[object, RegExp, string?]>([
  [{ pretrained: "./nowhere" }, /toy.yaml:\d+: system.pretrained is no folder with a config.json/],
  [{ pretrained: "nobody/nothing" }, /nobody\/nothing is no folder, and the Hugging Face hub gives no such model/],
  [model("bert"), /bert is a model of the type bert, and not one of NLLB/],
  [model("nllb", { codes: { target: "fin_Latm" } }), /nllb has no language code fin_Latm.*fin_Latn/],
  [model("mbart", { fineTune: "none" }), /mbart has no code for hsb. Fine-tune it/, "hsb"],
  [
    model("t5", { fineTune: "none", vocabulary: "extend" }),
    /system.vocabulary adds tokens that only fine-tuning can teach/,
  ],
])("bad input %# gets one clear message", async (system, message, target = "fi") => {
  const project = toyProject({ corpus: { ...corpus, target }, system }, FILES);
  const { stderr } = await morphgrid(project, "run toy.yaml", WITH_LIBRARIES);
  expect([stderr, stderr.includes("Traceback")]).toEqual([expect.stringMatching(message), false]);
});
