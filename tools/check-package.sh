#!/bin/bash
# Installs the packed tarball into an empty folder, and trains, reports and imports a library with it.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm pack --silent --pack-destination "$scratch" >/dev/null
cd "$scratch"
echo '{ "private": true, "type": "module" }' >package.json
npm install --silent ./morphgrid-*.tgz
npx morphgrid run demo --set training.maxEpochs=1 --set segmentation=bpe --set seed=1
npx morphgrid report demo --out report
test -s report/scores.pdf
node -e 'import("morphgrid/corpora").then(({ tokenize }) => process.exit(tokenize("a, b").words.length === 3 ? 0 : 1))'
