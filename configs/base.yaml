# The sizes of Transformer-base, for a GPU and 200,000 pairs or more.
extends: tiny
model:
  encoderLayers: 6
  decoderLayers: 6
  width: 512
  feedForward: 1408
  heads: 8
training:
  batchWords: 4096
  learningRate: 0.003
  warmup: 500
