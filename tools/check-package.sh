#!/bin/bash
# Installs morphgrid into an empty folder, then trains, reports and uses a library and its types there.
# By default it takes the packed tarball, and borrows PyTorch, the demo's corpus and, on Node 20, SQLite's binding.
# With "tarball" or "git" it borrows nothing, has an empty home directory, and runs the whole demo.
# With "clone" it installs a copy of the tracked files, as the README does, and trains as briefly as by default.
# TARBALL names one that is packed already, since packing builds dist/ again.
# It uses the Node and npm on the PATH.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
echo "Installing the ${1:-tarball} with Node $(node --version) and npm $(npm --version)."

train_briefly() {
  npx morphgrid run demo --threads 1 --set segmentation=bpe --set seed=1 \
    --set corpus.size=300 --set training.maxEpochs=1 --set decoding.beam=1
}

if [ "${1:-}" = clone ]; then
  git -C "$root" ls-files -z --cached --others --exclude-standard -- . ':!results' |
    tar -C "$root" --null --files-from - --ignore-failed-read -c | tar -x
  npm ci --silent
  train_briefly
  test -s .morphgrid/reports/demo/index.html
  exit
fi

echo '{ "private": true, "type": "module" }' >package.json
if [ "${1:-}" = git ]; then
  package="git+file://$root"
  echo allow-git=root >.npmrc
else
  package=${TARBALL:-./$(npm pack --silent "$root" | tail -n 1)}
fi

if [ $# = 0 ] && [[ $(node --version) = v20.* ]]; then
  npm install --silent --ignore-scripts "$package"
  cp -r "$root/node_modules/better-sqlite3/build" node_modules/better-sqlite3/
  train_briefly
elif [ $# = 0 ]; then
  npm install --silent "$package"
  train_briefly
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
