# For a GPU and 10,000 to 200,000 pairs. Several of these runs fit on one card.
model:
  encoderLayers: 3
  decoderLayers: 3
  width: 256
  feedForward: 1024
  heads: 4
  dropout: 0.2
training:
  maxEpochs: 40
  batchWords: 1000
  optimizer: adamw
  learningRate: 0.002
  warmup: 1000
  weightDecay: 0.05
  averageCheckpoints: 3
