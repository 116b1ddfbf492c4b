# BPE, BPE-dropout and VOLT on six language pairs, with 10,000 training pairs each. docs/studies.md has the findings.
name: agglutinative
extends: tiny
obtain: >
  The corpora are Tatoeba's pairs, from manythings.org/anki, OPUS and the Tatoeba Translation Challenge, and the
  Upper Sorbian-German data of WMT20. agglutinative-full.yaml has the study at its published size.
corpus:
  size: 10000
  dev: { holdOut: 500 }
  test: { holdOut: 1500 }
model:
  dropout: 0.1 # chosen on Turkish dev data, by segmentation-dropout.yaml
training:
  maxEpochs: 14
scoring:
  more: [ter]
grid:
  corpus:
    en→fi: &finnish
      source: en
      target: fi
      train: $MORPHGRID_DATA/tatoeba-en-fi-split/train.tsv.gz
      dev:
        source: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.en
        target: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.fi
      test:
        source: $MORPHGRID_DATA/tatoeba-en-fi-split/test.en
        target: $MORPHGRID_DATA/tatoeba-en-fi-split/test.fi
    en→tr:
      source: en
      target: tr
      train: $MORPHGRID_DATA/tatoeba-en-tr-split/train.tsv.gz
      dev:
        source: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.en
        target: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.tr
      test:
        source: $MORPHGRID_DATA/tatoeba-en-tr-split/test.en
        target: $MORPHGRID_DATA/tatoeba-en-tr-split/test.tr
    en→hu:
      source: en
      target: hu
      train:
        source: $MORPHGRID_DATA/tatoeba-challenge/eng-hun/tatoeba-test-v2021-08-07.eng.gz
        target: $MORPHGRID_DATA/tatoeba-challenge/eng-hun/tatoeba-test-v2021-08-07.hun.gz
    fi→en:
      <<: *finnish
      reverse: true
    fi→tr:
      source: fi
      target: tr
      train:
        - pivot: en
          corpora:
            - &english-finnish $MORPHGRID_DATA/tatoeba-manythings/eng-fin.tsv.gz
            - $MORPHGRID_DATA/tatoeba-manythings/eng-tur.short.tsv.gz
        - pivot: en
          corpora: [*english-finnish, $MORPHGRID_DATA/tatoeba-en-tr-split/train.tsv.gz]
        - pivot: en
          corpora:
            - *english-finnish
            - source: $MORPHGRID_DATA/tatoeba-challenge/eng-tur/tatoeba-test-v2021-08-07.eng.gz
              target: $MORPHGRID_DATA/tatoeba-challenge/eng-tur/tatoeba-test-v2021-08-07.tur.gz
    de→hsb:
      source: de
      target: hsb
      train:
        source: $MORPHGRID_DATA/wmt20-hsb-de/train.hsb-de.de.gz
        target: $MORPHGRID_DATA/wmt20-hsb-de/train.hsb-de.hsb.gz
      clean: { maxWords: 12 } # short sentences, as in the other five
  strategy:
    BPE 2k:
      segmentation: { method: bpe, merges: 2000 }
    BPE-dropout 2k:
      segmentation: { method: bpe, merges: 2000, dropout: 0.1 }
      model: { dropout: 0 } # likewise
    VOLT:
      segmentation: { method: volt }
  seed: [1, 2, 3]
baseline: { strategy: BPE 2k }
figures:
  - { kind: scores, name: with-english, metric: bleu, only: { corpus: [en→fi, en→tr, en→hu, fi→en] } }
  - { kind: scores, name: without-english, metric: bleu, only: { corpus: [fi→tr, de→hsb] }, width: 9 }
  - { kind: scores }
  - { kind: differences }
  - { kind: volt }
  - { kind: curves, width: 13 }
  - { kind: errors }
