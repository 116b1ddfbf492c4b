// Bundles the packages into dist/: an install from a tarball or a git URL has no sibling packages.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { experimentJsonSchema } from "@morphgrid/experiments";
import { build } from "esbuild";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const libraries = Object.keys(manifest.exports).flatMap((path) => /^\.\/(\w+)$/.exec(path)?.[1] ?? []);

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    ...Object.fromEntries(["cli", ...libraries].map((name) => [name, `packages/${name}/src/index.ts`])),
    "step-thread": "packages/experiments/src/local/step-thread.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(manifest.dependencies),
});
writeFileSync("dist/experiment.schema.json", `${JSON.stringify(experimentJsonSchema(), null, 2)}\n`);
