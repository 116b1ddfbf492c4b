# Subword, character, hierarchical and latent decoders, English to Turkish, as in Table 7 of GoURMET D2.1.
# docs/studies.md has the findings.
name: decoders
extends: tiny
obtain: The corpus is a fixed split of the Turkish-English Tatoeba pairs in OPUS.
corpus:
  source: en
  target: tr
  size: 8000
  train: $MORPHGRID_DATA/tatoeba-en-tr-split/train.tsv.gz
  dev:
    source: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.en
    target: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.tr
  test:
    source: $MORPHGRID_DATA/tatoeba-en-tr-split/test.en
    target: $MORPHGRID_DATA/tatoeba-en-tr-split/test.tr
segmentation: { method: bpe, merges: 2000 }
model:
  dropout: 0.1
training:
  maxEpochs: 16
scoring:
  more: [chrf3]
grid:
  model.kind: [subwords, characters, hierarchical, latent]
  seed: [1, 2, 3]
published: # On TED talks, with 7 to 22 million parameters in the decoder.
  - { source: D2.1 Table 7, cell: { model.kind: subwords }, bleu: 8.85, chrf3: 52.25 }
  - { source: D2.1 Table 7, cell: { model.kind: characters }, bleu: 10.63, chrf3: 53.49 }
  - { source: D2.1 Table 7, cell: { model.kind: hierarchical }, bleu: 9.74, chrf3: 51.27 }
  - { source: D2.1 Table 7, cell: { model.kind: latent }, bleu: 10.93, chrf3: 53.83 }
