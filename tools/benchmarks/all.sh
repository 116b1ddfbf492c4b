#!/bin/bash
# Runs the benchmarks of docs/benchmarks.md one after another, each beside its peers. Nothing else should run meanwhile.
# MORPHGRID_DATA has the corpora. A peer that is not installed is named and skipped.
set -euo pipefail
cd "$(dirname "$0")/../.."
data=${MORPHGRID_DATA:?set it to the folder that holds the corpora}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONPATH=packages/trainer/worker
python=.venv/bin/python
morphgrid=(node bin/morphgrid.js --store "$scratch/store")
sorbian=("$data"/wmt20-hsb-de/train.*.gz)

section() { printf '\n## %s\n' "$1"; }

for task in bpe scale unigram; do
  section "Segmenting: $task"
  $python tools/benchmarks/segmenters.py $task "${sorbian[@]}"
done
section "Segmenting: morfessor"
$python tools/benchmarks/segmenters.py morfessor "$data/tatoeba-eng-tur-tokenised/pairs.tr.gz"

section VOLT
if [ -d "${VOLT_CHECKOUT:-}" ]; then
  gzip -dc "$data/tatoeba-en-tr-split/train.tsv.gz" |
    awk -F '\t' -v out="$scratch/train" 'NR <= 20000 { print $1 > (out ".en"); print $2 > (out ".tr") }'
  $python tools/benchmarks/volt.py "$VOLT_CHECKOUT" "$scratch"/train.{en,tr}
else
  echo "Skipped: set VOLT_CHECKOUT to a clone of Jingjing-NLP/VOLT."
fi

section "Morph boundaries"
npx tsx tools/benchmarks/boundaries.ts "$data"

section "Training and translating"
if $python -c "import joeynmt" 2>/dev/null; then
  "${morphgrid[@]}" job write finnish-segmentation dropout/seed1 --set corpus.size=15000 --set training.precision=fp32 --out "$scratch/job"
  $python tools/benchmarks/joey.py "$scratch/job"
else
  echo "Skipped: install Joey NMT into .venv, as docs/benchmarks.md says."
fi

section Decoders
for kind in subwords characters hierarchical latent; do
  "${morphgrid[@]}" job write decoders $kind/seed1 --out "$scratch/decoders/$kind"
done
$python tools/benchmarks/decoders.py "$scratch"/decoders/*

section GPU
if $python -c "import sys, torch; sys.exit(not torch.cuda.is_available())"; then
  $python tools/benchmarks/gpu.py
else
  echo "Skipped: there is no GPU."
fi

section Tagging
treebank=$data/sigmorphon2019-task2/tr_imst-um
time "${morphgrid[@]}" tag train --threads 1 --train "$treebank"-train.conllu* --dev "$treebank"-dev.conllu* --output "$scratch/tagger"
"${morphgrid[@]}" tag evaluate --threads 1 --model "$scratch/tagger" --test "$treebank"-test.conllu*

section "Generating forms"
"${morphgrid[@]}" generate evaluate generation

section Scoring
$python tools/benchmarks/scoring.py "$data"/wmt-outputs/wmt21-en-cs/*.{ref.A,hyp.*,ref.B}.cs

section Reporting
npx tsx tools/benchmarks/report.ts results/segmentation

section "Large corpora and grids"
npx tsx tools/benchmarks/scale.ts "${sorbian[@]}"

section "Corpus checks"
npx tsx tools/benchmarks/shifts.ts "$data" 20

section Verdicts
npx tsx tools/benchmarks/verdicts.ts
