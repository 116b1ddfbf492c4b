// Fails if nx's graph, which follows the imports in the sources, has a package use one at or above its own layer.
import { createProjectGraphAsync } from "nx/src/project-graph/project-graph.js";

const LAYERS = ["base", "text", "tags", "method", "service", "engine", "workflow", "command"];

const { nodes, dependencies } = await createProjectGraphAsync();

function layerOf(project: string): number {
  const layer = LAYERS.findIndex((name) => nodes[project].data.tags?.includes(`layer:${name}`));
  if (layer < 0) throw new Error(`${project} needs a tag layer:NAME, with one of ${LAYERS.join(", ")}`);
  return layer;
}

const edges = Object.values(dependencies)
  .flat()
  .filter(({ source, target }) => source in nodes && target in nodes);
const faults = edges.filter(({ source, target }) => layerOf(source) <= layerOf(target));
for (const { source, target } of faults) console.error(`${source} may not import ${target}`);
console.log(`Checked ${edges.length} imports between packages.`);
process.exit(faults.length > 0 || edges.length === 0 ? 1 : 0);
