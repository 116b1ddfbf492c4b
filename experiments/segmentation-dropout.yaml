# Chooses the model dropout of the study in segmentation.yaml, and asks whether twice the epochs would help the slower
# learner. Read it with "results segmentation-dropout --on dev".
name: segmentation-dropout
extends: ./segmentation.yaml
grid:
  segmentation:
    bpe: { method: bpe, merges: 2000 }
    dropout: { method: bpe, merges: 2000, dropout: 0.1 }
  model.dropout: [0, 0.1, 0.2]
  training.maxEpochs: [20, 40]
exclude:
  - { training.maxEpochs: 40, model.dropout: [0, 0.2] }
baseline: { segmentation: bpe }
