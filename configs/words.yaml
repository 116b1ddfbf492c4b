# For reinflection, on a CPU. A batch counts characters.
model:
  encoderLayers: 2
  decoderLayers: 2
  width: 128
  feedForward: 256
  heads: 4
  dropout: 0.1
training:
  batchWords: 2000
  optimizer: muon
  learningRate: 0.01
  warmup: 100
