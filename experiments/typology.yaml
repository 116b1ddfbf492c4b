# Are words with more morphemes, or more fused ones, translated worse? English to Turkish and to Spanish, on 16,000
# Tatoeba pairs each. docs/studies.md has the findings.
name: typology
extends: tiny
obtain: >
  The corpora are Tatoeba's pairs, from OPUS and manythings.org/anki. The treebanks are UD_Turkish-IMST and
  UD_Spanish-GSD. tur.stream.gz is the output of "lt-proc -w tur.automorf.bin", from apertium-tur, on the Turkish words.
corpus:
  source: en
  size: 16000
annotation:
  tr:
    treebank:
      train: $MORPHGRID_DATA/ud/UD_Turkish-IMST/tr_imst-ud-train.conllu.gz
      dev: $MORPHGRID_DATA/ud/UD_Turkish-IMST/tr_imst-ud-dev.conllu.gz
  es:
    treebank: # Its dev file is the training text, and its test file picks the epoch.
      train: $MORPHGRID_DATA/ud/UD_Spanish-GSD/es_gsd-ud-dev.conllu.gz
      dev: $MORPHGRID_DATA/ud/UD_Spanish-GSD/es_gsd-ud-test.conllu.gz
segmentation: { method: bpe, merges: 2000 }
model:
  dropout: 0.1
training:
  maxEpochs: 16
grid:
  pair:
    en→tr:
      corpus:
        target: tr
        train: $MORPHGRID_DATA/tatoeba-en-tr-split/train.tsv.gz
        dev:
          source: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.en
          target: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.tr
        test:
          source: $MORPHGRID_DATA/tatoeba-en-tr-split/test.en
          target: $MORPHGRID_DATA/tatoeba-en-tr-split/test.tr
      analysis:
        synthesis:
          method: hybrid
          analyses: $MORPHGRID_DATA/apertium-analyses/tur.stream.gz
          splitSuffixes: true
    en→es:
      corpus:
        target: es
        train: $MORPHGRID_DATA/tatoeba-manythings/eng-spa.tsv.gz
        dev: { holdOut: 1000 }
        test: { holdOut: 5000 }
      analysis:
        synthesis: morfessor
  seed: [1, 2, 3]
figures:
  - { kind: synthesis, only: { pair: en→tr }, lines: frequency, width: 10 }
  - { kind: synthesis, name: synthesis-by-pos, only: { pair: en→tr }, lines: pos, width: 10 }
  - { kind: fusion, only: { pair: en→es }, lines: frequency, width: 10 }
  - { kind: frequency, width: 10 }
  - { kind: errors }
