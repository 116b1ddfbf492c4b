# For a GPU and 10,000 to 200,000 pairs. Several of these runs fit on one card.
extends: tiny
model:
  encoderLayers: 3
  decoderLayers: 3
  width: 256
  feedForward: 704
training:
  batchWords: 1800
  learningRate: 0.006
  warmup: 250
