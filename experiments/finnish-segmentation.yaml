# BPE against BPE-dropout, English to Finnish, on 55,000 Tatoeba pairs, for four epochs.
name: finnish-segmentation
extends: tiny
obtain: >
  This is a fixed split of the Finnish-English Tatoeba pairs from manythings.org/anki. Without it, the same study runs on
  Tatoeba from OPUS, with other scores: add --set name=finnish-opus --set corpus.size=55000
  --set "corpus.train={opus: Tatoeba, version: v2023-04-12}" --set "corpus.dev={holdOut: 1000}" --set "corpus.test={holdOut: 2000}"
corpus:
  source: en
  target: fi
  train: $MORPHGRID_DATA/tatoeba-en-fi-split/train.tsv.gz
  dev:
    source: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.en
    target: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.fi
  test:
    source: $MORPHGRID_DATA/tatoeba-en-fi-split/test.en
    target: $MORPHGRID_DATA/tatoeba-en-fi-split/test.fi
training:
  maxEpochs: 4
grid:
  segmentation:
    bpe: { method: bpe, merges: 2000 }
    dropout: { method: bpe, merges: 2000, dropout: 0.1 }
  seed: [1, 2, 3]
baseline: { segmentation: bpe }
