# For a CPU: under a million parameters, and minutes on 50,000 short pairs.
model:
  encoderLayers: 2
  decoderLayers: 2
  width: 128
  feedForward: 256
  heads: 4
  dropout: 0 # Too small to overfit in a few epochs. Try 0.1 to 0.3 for longer runs or less data.
training:
  maxEpochs: 4
  batchWords: 900
  optimizer: muon
  learningRate: 0.007
  warmup: 30
