// Bundles the packages into dist/: an install from a tarball or a git URL has no sibling packages.
// The libraries that most commands load go in too, which halves the time that a command takes to start.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { experimentJsonSchema } from "@morphgrid/experiments";
import { build } from "esbuild";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const libraries = Object.keys(manifest.exports).flatMap((path) => /^\.\/(\w+)$/.exec(path)?.[1] ?? []);

function licenceOf(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file, so it may not be bundled.`);
  return `# ${basename(folder)}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    ...Object.fromEntries(["cli", ...libraries].map((name) => [name, `packages/${name}/src/index.ts`])),
    "step-thread": "packages/experiments/src/running/step-thread.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // zod is installed for its types, which the libraries' types use.
  external: Object.keys(manifest.dependencies).filter((name) => name !== "zod"),
  // Bundled CommonJS calls this for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  metafile: true,
});
const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
writeFileSync("dist/LICENSES.txt", [...new Set(bundled)].sort().map(licenceOf).join("\n"));
writeFileSync("dist/experiment.schema.json", `${JSON.stringify(experimentJsonSchema(), null, 2)}\n`);
