# BPE against BPE-dropout, English to Finnish, on 55,000 Tatoeba pairs: about five core-minutes a run.
# docs/benchmarks.md describes the corpus. Put it, or a link to it, at experiments/data/tatoeba-en-fi-split.
name: finnish-segmentation
extends: tiny
corpus:
  source: en
  target: fi
  train: data/tatoeba-en-fi-split/train.tsv.gz
  dev: { source: data/tatoeba-en-fi-split/dev.en, target: data/tatoeba-en-fi-split/dev.fi }
  test: { source: data/tatoeba-en-fi-split/test.en, target: data/tatoeba-en-fi-split/test.fi }
training:
  maxEpochs: 4
grid:
  segmentation:
    bpe: { method: bpe, merges: 2000 }
    dropout: { method: bpe, merges: 2000, dropout: 0.1 }
  seed: [1, 2, 3]
baseline: { segmentation: bpe }
