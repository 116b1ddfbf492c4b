# Chooses the model dropout of the study in segmentation.yaml. Read it with "results segmentation-dropout --on dev".
name: segmentation-dropout
extends: ./segmentation.yaml
grid:
  segmentation:
    bpe: { method: bpe, merges: 2000 }
    dropout: { method: bpe, merges: 2000, dropout: 0.1 }
  model.dropout: [0, 0.1, 0.2]
baseline: { segmentation: bpe }
