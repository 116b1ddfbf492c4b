# Two segmentations in another toolkit, Joey NMT 2.3. docs/systems.md says how to install it.
name: joeynmt
corpus:
  source: en
  target: fi
  train: { dataset: element-messages }
  dev: { holdOut: 200 }
  test: { holdOut: 400 }
system:
  train: sh train.sh
  translate: sh translate.sh
  files: [joeynmt/train.sh, joeynmt/translate.sh]
  environment: { JOEY_PYTHON: python3, EPOCHS: 60, DROPOUT: 0.2 }
grid:
  segmentation:
    bpe: { method: bpe, merges: 1000 }
    unigram: { method: unigram, pieces: 1000 }
  seed: [1, 2, 3]
