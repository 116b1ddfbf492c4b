# Generation alone, on stemmed references: "morphgrid generate evaluate generation". docs/benchmarks.md has the scores.
name: generation
obtain: >
  The corpora are fixed splits of Tatoeba, and MAFAND from https://github.com/masakhane-io/lafand-mt. tur.stream.gz is
  the output of "lt-proc -w tur.automorf.bin", from apertium-tur, on the Turkish words.
corpus:
  source: en
annotation:
  fi: { voikko: true }
  tr: { analyses: $MORPHGRID_DATA/apertium-analyses/tur.stream.gz }
grid:
  language:
    Finnish:
      corpus:
        target: fi
        train: $MORPHGRID_DATA/tatoeba-en-fi-split/train.tsv.gz
        dev:
          source: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.en
          target: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.fi
        test:
          source: $MORPHGRID_DATA/tatoeba-en-fi-split/test.en
          target: $MORPHGRID_DATA/tatoeba-en-fi-split/test.fi
    Turkish:
      corpus:
        target: tr
        train: $MORPHGRID_DATA/tatoeba-en-tr-split/train.tsv.gz
        dev:
          source: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.en
          target: $MORPHGRID_DATA/tatoeba-en-tr-split/dev.tr
        test:
          source: $MORPHGRID_DATA/tatoeba-en-tr-split/test.en
          target: $MORPHGRID_DATA/tatoeba-en-tr-split/test.tr
    Swahili:
      corpus:
        target: sw
        train:
          source: $MORPHGRID_DATA/mafand/en-swa/train.en.gz
          target: $MORPHGRID_DATA/mafand/en-swa/train.swa.gz
        dev:
          source: $MORPHGRID_DATA/mafand/en-swa/dev.en.gz
          target: $MORPHGRID_DATA/mafand/en-swa/dev.swa.gz
        test:
          source: $MORPHGRID_DATA/mafand/en-swa/test.en.gz
          target: $MORPHGRID_DATA/mafand/en-swa/test.swa.gz
      generation:
        segmenter: { method: affixes, minStem: 4, sweeps: 100, splitAffixes: true }
  generation.model: [loglinear, crf]
exclude:
  - { language: [Turkish, Swahili], generation.model: crf }
  - { language: Finnish, generation.model: loglinear }
