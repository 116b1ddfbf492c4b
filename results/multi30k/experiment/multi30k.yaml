# English to German image captions: does morphgrid's training reach a published score? docs/studies.md has the answer.
name: multi30k
extends: tiny
obtain: >
  The files are those of data/task1/tok in https://github.com/multi30k/dataset, which are lower-cased and tokenised,
  under shorter names.
corpus:
  source: en
  target: de
  train:
    source: $MORPHGRID_DATA/multi30k/tok/train.en.gz
    target: $MORPHGRID_DATA/multi30k/tok/train.de.gz
  dev:
    source: $MORPHGRID_DATA/multi30k/tok/val.en.gz
    target: $MORPHGRID_DATA/multi30k/tok/val.de.gz
  test:
    source: $MORPHGRID_DATA/multi30k/tok/test_2016_flickr.en.gz
    target: $MORPHGRID_DATA/multi30k/tok/test_2016_flickr.de.gz
segmentation: { method: bpe, merges: 4000 }
model:
  encoderLayers: 3
  decoderLayers: 3
  width: 192
  feedForward: 288
  heads: 6
  dropout: 0.2
  wordDropout: 0.1
training:
  maxEpochs: 34
  batchWords: 1800
  learningRate: 0.008
  warmup: 250
  weightDecay: 0.15
  precision: bf16
scoring: { metric: bleu, tokenize: none }
grid:
  seed: [1, 2]
published:
  - { source: Wu et al. (2021), cell: {}, bleu: 41.02 }
