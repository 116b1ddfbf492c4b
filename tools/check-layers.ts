// Fails if nx's graph, which follows the imports in the sources, has a package use one at or above its own
// layer, or anything that its package.json does not declare.
import { readdirSync, readFileSync } from "node:fs";
import { createProjectGraphAsync } from "nx/src/project-graph/project-graph.js";

const LAYERS = ["base", "text", "tags", "method", "service", "engine", "workflow", "command"];

const { nodes, dependencies } = await createProjectGraphAsync();

function layerOf(project: string): number {
  const layer = LAYERS.findIndex((name) => nodes[project].data.tags?.includes(`layer:${name}`));
  if (layer < 0) throw new Error(`${project} needs a tag layer:NAME, with one of ${LAYERS.join(", ")}`);
  return layer;
}

const isPackage = (project: string): boolean => nodes[project]?.data.root.startsWith("packages/") ?? false;
const edges = Object.values(dependencies)
  .flat()
  .filter(({ source, target }) => isPackage(source) && isPackage(target));
const faults = edges.filter(({ source, target }) => layerOf(source) <= layerOf(target));
for (const { source, target } of faults) console.error(`${source} may not import ${target}`);

// SQLite is an optional dependency of the whole, since which of its versions installs depends on Node's.
const undeclared = Object.values(nodes)
  .filter(({ name }) => isPackage(name))
  .flatMap(({ name, data: { root } }) => {
    const declared = JSON.parse(readFileSync(`${root}/package.json`, "utf8")).dependencies ?? {};
    const sources = readdirSync(`${root}/src`, { recursive: true, encoding: "utf8" }).filter((file) =>
      /(?<!\.test)\.ts$/.test(file),
    );
    const text = sources.map((file) => readFileSync(`${root}/src/${file}`, "utf8")).join("\n");
    const imported = [...text.matchAll(/(?:from |import\()"((?:@[\w-]+\/)?[a-z][\w.-]*)[/"]/g)].map(([, used]) => used);
    const missing = [...new Set(imported)].filter((used) => !(used in declared) && !used.startsWith("better-sqlite3"));
    return missing.map((used) => `${name} imports ${used}, and does not declare it`);
  });
for (const fault of undeclared) console.error(fault);
console.log(`Checked ${edges.length} imports between packages.`);
process.exit(faults.length + undeclared.length > 0 || edges.length === 0 ? 1 : 0);
