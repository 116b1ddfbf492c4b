#!/bin/bash
# Runs the benchmarks of docs/benchmarks.md, or those that are named, each beside its peers. MORPHGRID_DATA has the corpora.
set -euo pipefail
cd "$(dirname "$0")/../.."
data=${MORPHGRID_DATA:?set it to the folder that holds the corpora}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONPATH=packages/trainer/worker
python=.venv/bin/python
sorbian=("$data"/wmt20-hsb-de/train.*.gz)
all=(segmenting volt boundaries training decoders gpu tagging generating scoring reporting scale checks verdicts)

morphgrid() { node bin/morphgrid.js "$@" --store "$scratch/store"; }

install_peers() {
  $python -m pip install --quiet --requirement tools/benchmarks/requirements.txt
  $python -m pip install --quiet --no-deps joeynmt==2.3.0
}

segmenting() {
  for task in bpe scale unigram; do $python tools/benchmarks/segmenters.py $task "${sorbian[@]}"; done
  $python tools/benchmarks/segmenters.py morfessor "$data/tatoeba-eng-tur-tokenised/pairs.tr.gz"
}

volt() {
  install_peers
  local checkout=${VOLT_CHECKOUT:-$scratch/VOLT}
  [ -d "$checkout" ] || git clone --quiet --depth 1 https://github.com/Jingjing-NLP/VOLT "$checkout"
  gzip -dc "$data/tatoeba-en-tr-split/train.tsv.gz" |
    awk -F '\t' -v out="$scratch/train" 'NR <= 20000 { print $1 > (out ".en"); print $2 > (out ".tr") }'
  $python tools/benchmarks/volt.py "$checkout" "$scratch"/train.{en,tr}
}

boundaries() { npx tsx tools/benchmarks/boundaries.ts "$data"; }

training() {
  install_peers
  # Joey NMT has no SwiGLU or rotary positions, and the two must have one architecture.
  morphgrid job write finnish-segmentation dropout/seed1 --set corpus.size=15000 --set training.precision=fp32 \
    --set "model={activation: relu, feedForward: 256, rotary: false, dropout: 0, wordDropout: 0}" --out "$scratch/job"
  $python tools/benchmarks/joey.py "$scratch/job"
}

decoders() {
  for kind in subwords characters hierarchical latent; do
    morphgrid job write decoders $kind/seed1 --out "$scratch/decoders/$kind"
  done
  $python tools/benchmarks/decoders.py "$scratch"/decoders/*
}

gpu() {
  if $python -c "import sys, torch; sys.exit(not torch.cuda.is_available())"; then
    $python tools/gpu-check
  else
    echo "Skipped: there is no GPU."
  fi
}

tagging() {
  local treebank=$data/sigmorphon2019-task2/tr_imst-um
  morphgrid tag train --threads 1 --train "$treebank"-train.conllu* --dev "$treebank"-dev.conllu* --output "$scratch/tagger"
  morphgrid tag evaluate --threads 1 --model "$scratch/tagger" --test "$treebank"-test.conllu*
}

generating() {
  morphgrid generate evaluate generation
  morphgrid generate features generation Swahili
}

scoring() {
  $python tools/benchmarks/scoring.py "$data"/wmt-outputs/wmt21-en-cs/*.{ref.A,hyp.*,ref.B}.cs
  local finnish=$data/wmt-outputs/wmt17-en-fi
  for file in "$finnish"/{hurskainen,test2017,wmt+,newstestB}*.sgm.gz; do
    gzip -dc "$file" | sed -n 's/.*<seg [^>]*>\(.*\)<\/seg>.*/\1/p' >"$scratch/$(basename "$file").fi"
  done
  $python tools/benchmarks/scoring.py "$finnish/newstest2017.fin.gz" "$scratch"/*.fi
}

reporting() { npx tsx tools/benchmarks/report.ts results/segmentation; }
scale() { npx tsx tools/benchmarks/scale.ts "${sorbian[@]}"; }
checks() { npx tsx tools/benchmarks/shifts.ts "$data" 20; }
verdicts() { npx tsx tools/benchmarks/verdicts.ts; }

for name in "${@:-${all[@]}}"; do
  if [[ " ${all[*]} " != *" $name "* ]]; then
    echo "There is no benchmark \"$name\". Choose from: ${all[*]}." >&2
    exit 2
  fi
  printf '\n## %s\n' "$name"
  "$name"
done
