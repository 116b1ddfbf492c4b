# Translating through lemmas and tags, English to Turkish, as in Table 8 of GoURMET D2.1.
# docs/studies.md has the findings.
name: priors
extends: tiny
obtain: The treebanks are UD_English-Atis and UD_Turkish-Atis, from https://universaldependencies.org.
corpus:
  source: en
  target: tr
  train:
    source: $MORPHGRID_DATA/ud/UD_English-Atis/en_atis-ud-train.conllu.gz
    target: &train $MORPHGRID_DATA/ud/UD_Turkish-Atis/tr_atis-ud-train.conllu.gz
  dev:
    source: $MORPHGRID_DATA/ud/UD_English-Atis/en_atis-ud-dev.conllu.gz
    target: &dev $MORPHGRID_DATA/ud/UD_Turkish-Atis/tr_atis-ud-dev.conllu.gz
  test:
    source: $MORPHGRID_DATA/ud/UD_English-Atis/en_atis-ud-test.conllu.gz
    target: &test $MORPHGRID_DATA/ud/UD_Turkish-Atis/tr_atis-ud-test.conllu.gz
annotation:
  tr: { conllu: [*train, *dev, *test] }
segmentation: { method: bpe, merges: 500 }
model:
  dropout: 0.1
training:
  maxEpochs: 12
  batchWords: 300
grid:
  model:
    characters: { kind: characters }
    lemmas: { kind: lemmas }
    inflected lemmas: { kind: wake-sleep } # With every analysis given, this is supervised training.
    wake-sleep: { kind: wake-sleep, labelled: 0.5 }
    VAE: { kind: vae, labelled: 0.5 }
  seed: [1, 2]
figures:
  - { kind: scores }
  - { kind: scores, name: lemma-scores, metric: lemma-chrf++ }
  - { kind: curves }
published: # English to Dutch, on 57,000 pairs. The VAE is the better of its two schedules.
  - { source: D2.1 Table 8, cell: { model: characters }, bleu: 13.28, chrf: 40.98 }
  - { source: D2.1 Table 8, cell: { model: lemmas }, lemma-bleu: 16.27, lemma-chrf: 42.33 }
  - {
      source: D2.1 Table 8,
      cell: { model: wake-sleep },
      bleu: 10.68,
      chrf: 38.67,
      lemma-bleu: 15.84,
      lemma-chrf: 41.32,
    }
  - { source: D2.1 Table 8, cell: { model: VAE }, bleu: 5.85, chrf: 38.68, lemma-bleu: 7.11, lemma-chrf: 40.96 }
