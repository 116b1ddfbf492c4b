# English to Estonian on about 3,000 interface messages of the Element chat client (Apache-2.0).
# It shows the whole way through in a few minutes. A budget this short mostly measures which segmentation
# learns fastest. To go on until every run has converged, add --set training.maxEpochs=null.
name: demo
extends: tiny
corpus:
  source: en
  target: et
  train: { dataset: element-messages }
  dev: { holdOut: 150 }
  test: { holdOut: 300 }
model:
  width: 64
  feedForward: 96
  dropout: 0.05
  wordDropout: 0
training:
  maxEpochs: 12
  batchWords: 500
  learningRate: 0.01
grid:
  segmentation:
    bpe: { method: bpe, merges: 1000 }
    dropout: { method: bpe, merges: 1000, dropout: 0.1 }
    char: { method: char }
  seed: [1, 2]
baseline: { segmentation: bpe }
