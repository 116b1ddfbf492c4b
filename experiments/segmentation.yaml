# Eight segmenters, English to Turkish, on 20,000 Tatoeba pairs. docs/studies.md has the findings.
name: segmentation
extends: tiny
obtain: >
  The corpus is a fixed split of the Turkish-English Tatoeba pairs in OPUS. Without it, the study runs on a fresh split,
  with other scores: add --set name=turkish-opus --set "corpus.train={opus: Tatoeba, version: v2023-04-12}"
  --set "corpus.dev={holdOut: 1000}" --set "corpus.test={holdOut: 2000}". tur.stream.gz is the output of
  "lt-proc -w tur.automorf.bin", from apertium-tur, on the Turkish words. The treebank is UD_Turkish-IMST.
corpus:
  source: en
  target: tr
  size: 20000
  train: $MORPHGRID_DATA/tatoeba-en-tr-split/train.tsv.gz
  dev:
    source: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.en
    target: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.tr
  test:
    source: $MORPHGRID_DATA/tatoeba-en-tr-split/test.en
    target: $MORPHGRID_DATA/tatoeba-en-tr-split/test.tr
annotation: # for the analysis alone
  tr:
    treebank:
      train: $MORPHGRID_DATA/ud/UD_Turkish-IMST/tr_imst-ud-train.conllu.gz
      dev: $MORPHGRID_DATA/ud/UD_Turkish-IMST/tr_imst-ud-dev.conllu.gz
model:
  dropout: 0.1 # chosen on dev, by segmentation-dropout.yaml
training:
  maxEpochs: 20
grid:
  strategy:
    bpe:
      segmentation: { method: bpe, merges: 2000 }
    dropout:
      segmentation: { method: bpe, merges: 2000, dropout: 0.1 }
      model: { dropout: 0 } # likewise
    volt:
      segmentation: { method: volt }
    unigram:
      segmentation: { method: unigram, pieces: 2000 }
    aligned:
      segmentation: { method: aligned, pieces: 2000 }
    morfessor:
      segmentation: { method: morfessor }
    hybrid:
      segmentation:
        method: hybrid
        analyses: $MORPHGRID_DATA/apertium-analyses/tur.stream.gz
        merges: 2000
    split-suffixes:
      segmentation:
        method: hybrid
        analyses: $MORPHGRID_DATA/apertium-analyses/tur.stream.gz
        merges: 2000
        splitSuffixes: true
  seed: [1, 2, 3]
baseline: { strategy: bpe }
