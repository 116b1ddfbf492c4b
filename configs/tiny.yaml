# For a CPU: about a million parameters, and minutes on 10,000 short pairs.
model:
  encoderLayers: 2
  decoderLayers: 2
  width: 128
  feedForward: 192
  heads: 4
  activation: swiglu
  rotary: true
  fixNorm: true
  dropout: auto
  wordDropout: auto
training:
  batchWords: 900
  optimizer: muon
  learningRate: 0.01
  warmup: 100
  weightDecay: auto
