#!/bin/bash
# Installs morphgrid into an empty folder, then trains, reports and uses a library and its types there.
# By default it takes the packed tarball, and borrows SQLite's compiled binding, PyTorch and the demo's corpus.
# With "tarball" or "git" it borrows nothing, has an empty home directory, and runs the whole demo.
# TARBALL names one that is packed already, since packing builds dist/ again.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
echo '{ "private": true, "type": "module" }' >package.json
if [ "${1:-}" = git ]; then
  package="git+file://$root"
else
  package=${TARBALL:-./$(npm pack --silent "$root" | tail -n 1)}
fi

if [ $# = 0 ]; then
  npm install --silent --ignore-scripts "$package"
  cp -r "$root/node_modules/better-sqlite3/build" node_modules/better-sqlite3/
  npx morphgrid run demo --threads 1 --set segmentation=bpe --set seed=1 \
    --set corpus.size=300 --set training.maxEpochs=1 --set decoding.beam=1
else
  npm install --silent "$package"
  mkdir home
  env -u XDG_CACHE_HOME -u MORPHGRID_CACHE -u MORPHGRID_PYTHON HOME="$scratch/home" node_modules/.bin/morphgrid run demo
fi
npx morphgrid report demo --out report
test -s report/scores.pdf
test -s node_modules/morphgrid/dist/experiment.schema.json

cat >use.ts <<'END'
import { tokenize } from "morphgrid/corpora";
import { scoreSystem } from "morphgrid/evaluation";
import { parseAttributes } from "morphgrid/inflection";
import { joinPieces } from "morphgrid/segmentation";
import { tagsOf } from "morphgrid/tagging";

const words: string[] = [...tokenize("a, b").words, ...parseAttributes("N;PL"), ...tagsOf({ upos: "X", feats: "_" })];
// @ts-expect-error: this fails the check if the types are lost
const score: string = scoreSystem([joinPieces("a@@ b")], [["ab"]]).chrf.value;
if (`${words.length} ${score}` !== "6 100") throw new Error("the libraries give wrong results");
END
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2023 --typeRoots "$root/node_modules/@types" --types node use.ts
node use.js
