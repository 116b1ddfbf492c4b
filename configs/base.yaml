# The sizes of Transformer-base, for a GPU and 200,000 pairs or more.
model:
  encoderLayers: 6
  decoderLayers: 6
  width: 512
  feedForward: 2048
  heads: 8
  dropout: 0.1
training:
  maxEpochs: 50
  batchWords: 4096
  optimizer: adamw
  learningRate: 0.0007
  warmup: 4000
  schedule: inverseSqrt
  patience: 5
  averageCheckpoints: 5
