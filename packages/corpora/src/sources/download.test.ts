import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { sha256 } from "@morphgrid/common";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { archive } from "../../../../tests/support/archives.ts";
import { fileWith, folderWith } from "../../../../tests/support/files.ts";
import { readRows } from "../../../../tests/support/pairs.ts";
import { readColumns } from "../formats/aligned.ts";
import { download } from "./download.ts";
import { fetchFile, findFloresPair } from "./public.ts";

const TSV = "a\tb\n".repeat(50_000);
const OPUS = "/object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/moses";
const UD = "/raw.githubusercontent.com/UniversalDependencies";
const sentence = (text: string) => `# sent_id = 1\n1\t${text}${"\t_".repeat(8)}\n\n`;
const FILES: Record<string, string | Buffer> = {
  "/pairs.tsv": TSV,
  [`${OPUS}/en-fi.txt.zip`]: archive("zip", {
    "Tatoeba.en-fi.en": "lake\n",
    "Tatoeba.en-fi.fi": "järvi\n",
    "Tatoeba.en-fi.xml": "",
    README: "",
  }),
  [`${OPUS}/en-swh.txt.zip`]: archive("zip", { "Tatoeba.en-swh.en": "lake\n", "Tatoeba.en-swh.swh": "ziwa\n" }),
  [`${OPUS}/en-tr.txt.zip`]: "<html>Please log in</html>",
  [`${UD}/UD_English-PUD/r2.10/en_pud-ud-test.conllu`]: sentence("lake"),
  [`${UD}/UD_Finnish-PUD/r2.10/fi_pud-ud-test.conllu`]: sentence("järvi"),
  [`${UD}/UD_Kurmanji-MG/r2.10/kmr_mg-ud-train.conllu`]: "<!DOCTYPE html>\n<title>Log in</title>",
  [`${UD}/UD_North_Sami-Giella/r2.10/sme_giella-ud-train.conllu`]: sentence("jávri"),
  [`${UD}/UD_Tagalog-TRG/r2.10/tl_trg-ud-train.conllu`]: sentence("lawa"),
  ...Object.fromEntries(
    [..."abc"].map((part) => [`${UD}/UD_Russian-SynTagRus/r2.10/ru_syntagrus-ud-train-${part}.conllu`, sentence(part)]),
  ),
  [`${OPUS}/en-pt.txt.zip`]: archive("zip", { "a.en": "bus\n", "a.pt": "autocarro\n" }),
  [`${OPUS}/en-pt_br.txt.zip`]: archive("zip", { "a.en": "bus\n", "a.pt_br": "ônibus\n" }),
  "/dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz": "not the real archive",
};

let requests: string[];
const ranges: unknown[] = [];
let base: string;
let cache: string;
const server = createServer(({ url = "", headers }, response) => {
  requests.push(url);
  if (url === "/moved.tsv") response.writeHead(302, { location: "/pairs.tsv" }).end();
  else if (url === "/busy.tsv") response.writeHead(503, { "retry-after": "0.01" }).end();
  else if (url === "/flaky.tsv") {
    ranges.push(headers.range);
    const from = Number(/\d+/.exec(headers.range ?? "")?.[0]);
    if (requests.length === 1) response.writeHead(503, { "retry-after": "1" }).end();
    else if (from)
      response
        .writeHead(206, { "content-range": `bytes ${from}-${TSV.length - 1}/${TSV.length}` })
        .end(TSV.slice(from));
    else
      response.writeHead(200, { "content-length": TSV.length }).write(TSV.slice(0, -10), () => response.socket?.end());
  } else if (url === "/cut.tsv")
    response.writeHead(200, { "content-length": TSV.length }).write("a\tb\n", () => response.destroy());
  else if (url in FILES) response.setHeader("content-length", Buffer.byteLength(FILES[url])).end(FILES[url]);
  else response.writeHead(404).end();
});

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => server.close());
beforeEach(() => {
  requests = [];
  cache = folderWith();
  vi.stubEnv("MORPHGRID_CACHE", cache).stubEnv("no_proxy", "127.0.0.1").stubEnv("MORPHGRID_MIRROR", "");
});
afterEach(() => vi.unstubAllEnvs());

const cachedFiles = () =>
  readdirSync(cache, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

test("fetches once, shows progress, and fetches again if the cached file is damaged", async () => {
  const fractions: number[] = [];
  const wanted = { urls: [`${base}/moved.tsv`], sha256: sha256(TSV).toUpperCase() };
  const path = await download(wanted, { progress: (fraction) => fractions.push(fraction) });
  expect([fractions[0] < 1, fractions.at(-1)]).toEqual([true, 1]);
  expect(await readRows({ url: wanted.urls[0], sha256: wanted.sha256 })).toHaveLength(50_000);
  expect(requests).toHaveLength(2);
  writeFileSync(path, "x\ty\n");
  expect(await readRows(await download(wanted))).toHaveLength(50_000);
});

test.each([
  ["pairs.tsv", /pairs.tsv: its SHA-256 is [0-9a-f]{64}, not 0+/],
  ["cut.tsv", /cut.tsv: it broke off after \d bytes/],
  ["busy.tsv", /busy.tsv: the server answered 503/],
  ["gone.tsv", /There is no .*gone.tsv/],
])("a failed download of %s names the cause and caches nothing", async (name, message) => {
  await expect(download({ urls: [`${base}/${name}`], sha256: "0".repeat(64) })).rejects.toThrow(message);
  expect(cachedFiles()).toEqual([]);
});

test("finds OPUS corpora and treebanks at their services' addresses, through a mirror", async () => {
  vi.stubEnv("MORPHGRID_MIRROR", base);
  const tatoeba = { opus: "Tatoeba", version: "v2023-04-12" };
  await expect(readRows(tatoeba, { source: "en", target: "tr" })).rejects.toThrow(/sent a web page/);
  await expect(readRows(tatoeba, { source: "en", target: "sw" })).rejects.toThrow(/languages: \[en, swh\]/);
  await expect(readRows({ flores: "devtest" })).rejects.toThrow(/its SHA-256 is .*, not b8b0b767/);
  expect(cachedFiles()).toEqual([]);
  expect(await readRows(tatoeba, { source: "fin", target: "eng" })).toEqual([["järvi", "lake"]]);
  expect(await readRows({ ...tatoeba, languages: ["en", "swh"] }, { source: "en", target: "sw" })).toEqual([
    ["lake", "ziwa"],
  ]);
  const treebank = (ud: string) => ({ ud, version: "2.10", split: "test" }) as const;
  expect(await readRows({ source: treebank("English-PUD"), target: treebank("UD_Finnish-PUD") })).toEqual([
    ["lake", "järvi"],
  ]);
});

test("a busy server is asked again, and a broken download goes on from where it was", async () => {
  expect(await readRows(await download({ urls: [`${base}/flaky.tsv`], sha256: sha256(TSV) }))).toHaveLength(50_000);
  expect(ranges).toEqual([undefined, undefined, `bytes=${TSV.length - 10}-${TSV.length - 1}`]);
});

test("finds treebanks by their own codes and in parts, and caches no login page", async () => {
  vi.stubEnv("MORPHGRID_MIRROR", base);
  const fetched = async (ud: string, language: string) =>
    (await readColumns([await fetchFile({ ud, version: "2.10", split: "train" }, language, {})]))[0];
  await expect(fetched("Kurmanji-MG", "ku")).rejects.toThrow(/kmr_mg.*sent a web page/);
  expect(cachedFiles()).toEqual([]);
  expect(await fetched("North_Sami-Giella", "se")).toEqual(["jávri"]);
  expect(await fetched("Tagalog-TRG", "tl")).toEqual(["lawa"]);
  expect(await fetched("Russian-SynTagRus", "ru")).toEqual(["a", "b", "c"]);
});

test("OPUS never gives another region than was asked for", async () => {
  vi.stubEnv("MORPHGRID_MIRROR", base);
  const read = (target: string) => readRows({ opus: "Tatoeba", version: "v2023-04-12" }, { source: "en", target });
  expect(await read("pt-BR")).toEqual([["bus", "ônibus"]]);
  await expect(read("pt-AO")).rejects.toThrow(/There is no .*pt_AO/);
});

test("a local folder stands in for the network", async () => {
  vi.stubEnv(
    "MORPHGRID_MIRROR",
    folderWith({ "pairs.tsv": TSV, [`${OPUS}/en-fi.txt.zip`]: FILES[`${OPUS}/en-fi.txt.zip`] }),
  );
  expect(await readRows({ url: `${base}/elsewhere/pairs.tsv`, sha256: sha256(TSV) })).toHaveLength(50_000);
  expect(await readRows({ opus: "Tatoeba", version: "v2023-04-12" })).toEqual([["lake", "järvi"]]);
  expect(requests).toEqual([]);
});

test("finds a pair in an archive laid out as FLORES-200's", async () => {
  const names = [
    "dev/eng_Latn.dev",
    "devtest/eng_Latn.devtest",
    "devtest/zho_Hans.devtest",
    "devtest/zho_Hant.devtest",
    "metadata_devtest.tsv",
  ];
  const path = fileWith(
    archive("tar.gz", Object.fromEntries(names.map((name) => [`./flores200_dataset/${name}`, name]))),
    "flores.tar.gz",
  );
  const [source, target] = await findFloresPair(path, "devtest", { source: "en", target: "zh-TW" });
  expect(await readRows({ source, target })).toEqual([[names[1], names[3]]]);
});
