// Writes the libraries' types into dist/types. Sibling packages are not installed, so imports of them become relative.
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const include = ["common", "corpora", "evaluation", "inflection", "segmentation", "tagging"].map(
  (name) => `packages/${name}/src`,
);
const { fileNames, options } = ts.parseJsonConfigFileContent({ ...config, include }, ts.sys, ".");
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram(fileNames, { ...options, ...emitting, rootDir: "packages", outDir: "dist/types" });

const { diagnostics } = program.emit(undefined, (path, text) => {
  const pathTo = (name: string, part = ""): string =>
    `./${relative(dirname(path), resolve(`dist/types/${name}/src${part}/index.js`))}`;
  const local = text.replace(/"@morphgrid\/(\w+)(\/\w+)?"/g, (_, name, part) => JSON.stringify(pathTo(name, part)));
  ts.sys.writeFile(path, local.replace(/("\.[^"]*)\.ts"/g, '$1.js"'));
});
for (const { messageText, file } of diagnostics)
  console.error(file?.fileName, ts.flattenDiagnosticMessageText(messageText, "\n"));
process.exit(diagnostics.length > 0 ? 1 : 0);
