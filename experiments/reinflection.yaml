# Reinflection on task 3 of SIGMORPHON 2016, beside Tables 4 to 6 of GoURMET D2.1.
# The files of tasks 1 and 2 hold no pair that task 3 lacks, so 1,200 training examples lose their labels instead.
# Delete the first entry under exclude to run all ten languages. docs/studies.md has the findings.
name: reinflection
task: reinflection
obtain: The data is that of https://github.com/ryancotterell/sigmorphon2016, with its larger files gzipped.
grid:
  language:
    Turkish:
      corpus:
        train: &turkish $MORPHGRID_DATA/sigmorphon2016/turkish-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/turkish-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/turkish-task3-test
        unlabelled: *turkish
        size: 11500
    Finnish:
      corpus:
        train: &finnish $MORPHGRID_DATA/sigmorphon2016/finnish-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/finnish-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/finnish-task3-test.gz
        unlabelled: *finnish
        size: 11600
    Arabic:
      corpus:
        train: &arabic $MORPHGRID_DATA/sigmorphon2016/arabic-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/arabic-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/arabic-task3-test.gz
        unlabelled: *arabic
        size: 11500
    Georgian:
      corpus:
        train: &georgian $MORPHGRID_DATA/sigmorphon2016/georgian-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/georgian-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/georgian-task3-test.gz
        unlabelled: *georgian
        size: 11500
    German:
      corpus:
        train: &german $MORPHGRID_DATA/sigmorphon2016/german-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/german-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/german-task3-test.gz
        unlabelled: *german
        size: 11500
    Hungarian:
      corpus:
        train: &hungarian $MORPHGRID_DATA/sigmorphon2016/hungarian-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/hungarian-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/hungarian-task3-test
        unlabelled: *hungarian
        size: 18000
    Maltese:
      corpus:
        train: &maltese $MORPHGRID_DATA/sigmorphon2016/maltese-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/maltese-task3-dev.gz
        test: $MORPHGRID_DATA/sigmorphon2016/maltese-task3-test.gz
        unlabelled: *maltese
        size: 18000
    Navajo:
      corpus:
        train: &navajo $MORPHGRID_DATA/sigmorphon2016/navajo-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/navajo-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/navajo-task3-test
        unlabelled: *navajo
        size: 11400
    Russian:
      corpus:
        train: &russian $MORPHGRID_DATA/sigmorphon2016/russian-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/russian-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/russian-task3-test.gz
        unlabelled: *russian
        size: 11500
    Spanish:
      corpus:
        train: &spanish $MORPHGRID_DATA/sigmorphon2016/spanish-task3-train.gz
        dev: $MORPHGRID_DATA/sigmorphon2016/spanish-task3-dev
        test: $MORPHGRID_DATA/sigmorphon2016/spanish-task3-test.gz
        unlabelled: *spanish
        size: 11500
  system:
    encoder-decoder: {}
    MSVED:
      model: &msved { kind: vae, width: 256, distribution: concrete, constraint: annealing }
      training: &short { maxEpochs: 14 }
    HardKuma: # Only its annealed copy reads klWeight. This is the weight of MSVED's own program.
      model: &hardkuma { kind: vae, width: 256, klWeight: 0.4 }
      training: *short
    MSVED semi-supervised: { model: { <<: *msved, unlabelled: 1000 }, training: *short }
    HardKuma semi-supervised: { model: { <<: *hardkuma, unlabelled: 1000 }, training: *short }
    HardKuma annealed: { model: { <<: *hardkuma, constraint: annealing }, training: *short }
    HardKuma auto-encoder:
      { model: &auto { kind: vae, lemmaFrom: target, rate: 20, unlabelled: 1000 }, training: *short }
    Concrete auto-encoder: { model: { <<: *auto, distribution: concrete }, training: *short }
    independent Bernoulli: { model: { kind: classifier, classifier: independent } }
    independent HardKuma: { model: { kind: classifier, classifier: independent, distribution: hardkuma } }
    MADE Bernoulli: { model: { kind: classifier } }
    MADE HardKuma: { model: { kind: classifier, distribution: hardkuma } }
  seed: [1, 2]
exclude:
  - language: [Arabic, Georgian, German, Hungarian, Maltese, Navajo, Russian, Spanish]
  - language: [Finnish, Arabic, Georgian, German, Hungarian, Maltese, Navajo, Russian, Spanish]
    system:
      - HardKuma annealed
      - Concrete auto-encoder
      - HardKuma auto-encoder
      - independent Bernoulli
      - independent HardKuma
      - MADE Bernoulli
      - MADE HardKuma
baseline: { system: encoder-decoder }
figures:
  - kind: scores
    only: { system: [encoder-decoder, MSVED, HardKuma, MSVED semi-supervised, HardKuma semi-supervised] }
  - { kind: attributes, only: { system: [independent Bernoulli, independent HardKuma, MADE Bernoulli, MADE HardKuma] } }
  - { kind: lemmas, only: { system: [HardKuma auto-encoder, HardKuma annealed, HardKuma] } }
  - { kind: lemmas, name: lemmas-by-pos, colour: pos, only: { system: HardKuma auto-encoder }, width: 7 }
  - { kind: curves }
published:
  - { source: D2.1 Table 4, cell: { system: independent Bernoulli }, precision: 71.85, recall: 95.88, f1: 82.14 }
  - { source: D2.1 Table 4, cell: { system: independent HardKuma }, precision: 56.73, recall: 97.44, f1: 71.71 }
  - { source: D2.1 Table 4, cell: { system: MADE Bernoulli }, precision: 78.32, recall: 92.12, f1: 84.66 }
  - { source: D2.1 Table 4, cell: { system: MADE HardKuma }, precision: 67.81, recall: 94.1, f1: 78.82 }
  - { source: D2.1 Table 5, cell: { system: Concrete auto-encoder }, precision: 65.13, recall: 91.96, f1: 76.25 }
  - { source: D2.1 Table 5, cell: { system: HardKuma auto-encoder }, precision: 68.57, recall: 95.22, f1: 79.72 }
  - { source: D2.1 Table 6, cell: { language: Turkish, system: encoder-decoder }, accuracy: 89.0 }
  - { source: D2.1 Table 6, cell: { language: Turkish, system: MSVED }, accuracy: 21.21 }
  - { source: D2.1 Table 6, cell: { language: Turkish, system: HardKuma }, accuracy: 93.87 }
  - { source: D2.1 Table 6, cell: { language: Turkish, system: MSVED semi-supervised }, accuracy: 96.62 }
  - { source: D2.1 Table 6, cell: { language: Turkish, system: HardKuma semi-supervised }, accuracy: 97.1 }
  - { source: D2.1 Table 6, cell: { language: Finnish, system: encoder-decoder }, accuracy: 91.15 }
  - { source: D2.1 Table 6, cell: { language: Finnish, system: MSVED }, accuracy: 75.59 }
  - { source: D2.1 Table 6, cell: { language: Finnish, system: HardKuma }, accuracy: 77.75 }
  - { source: D2.1 Table 6, cell: { language: Finnish, system: MSVED semi-supervised }, accuracy: 89.55 }
  - { source: D2.1 Table 6, cell: { language: Finnish, system: HardKuma semi-supervised }, accuracy: 90.2 }
  - { source: D2.1 Table 6, cell: { language: Arabic, system: encoder-decoder }, accuracy: 71.47 }
  - { source: D2.1 Table 6, cell: { language: Arabic, system: MSVED }, accuracy: 78.13 }
  - { source: D2.1 Table 6, cell: { language: Arabic, system: HardKuma }, accuracy: 76.99 }
  - { source: D2.1 Table 6, cell: { language: Arabic, system: MSVED semi-supervised }, accuracy: 92.25 }
  - { source: D2.1 Table 6, cell: { language: Arabic, system: HardKuma semi-supervised }, accuracy: 88.47 }
  - { source: D2.1 Table 6, cell: { language: Georgian, system: encoder-decoder }, accuracy: 92.06 }
  - { source: D2.1 Table 6, cell: { language: Georgian, system: MSVED }, accuracy: 88.1 }
  - { source: D2.1 Table 6, cell: { language: Georgian, system: HardKuma }, accuracy: 87.42 }
  - { source: D2.1 Table 6, cell: { language: Georgian, system: MSVED semi-supervised }, accuracy: 93.83 }
  - { source: D2.1 Table 6, cell: { language: Georgian, system: HardKuma semi-supervised }, accuracy: 92.91 }
  - { source: D2.1 Table 6, cell: { language: German, system: encoder-decoder }, accuracy: 88.11 }
  - { source: D2.1 Table 6, cell: { language: German, system: MSVED }, accuracy: 74.48 }
  - { source: D2.1 Table 6, cell: { language: German, system: HardKuma }, accuracy: 73.9 }
  - { source: D2.1 Table 6, cell: { language: German, system: MSVED semi-supervised }, accuracy: 87.59 }
  - { source: D2.1 Table 6, cell: { language: German, system: HardKuma semi-supervised }, accuracy: 87.54 }
  - { source: D2.1 Table 6, cell: { language: Hungarian, system: encoder-decoder }, accuracy: 95.46 }
  - { source: D2.1 Table 6, cell: { language: Hungarian, system: MSVED }, accuracy: 95.94 }
  - { source: D2.1 Table 6, cell: { language: Hungarian, system: HardKuma }, accuracy: 95.99 }
  - { source: D2.1 Table 6, cell: { language: Hungarian, system: MSVED semi-supervised }, accuracy: 98.21 }
  - { source: D2.1 Table 6, cell: { language: Hungarian, system: HardKuma semi-supervised }, accuracy: 96.61 }
  - { source: D2.1 Table 6, cell: { language: Maltese, system: encoder-decoder }, accuracy: 79.49 }
  - { source: D2.1 Table 6, cell: { language: Maltese, system: MSVED }, accuracy: 82.18 }
  - { source: D2.1 Table 6, cell: { language: Maltese, system: HardKuma }, accuracy: 80.12 }
  - { source: D2.1 Table 6, cell: { language: Maltese, system: MSVED semi-supervised }, accuracy: 85.67 }
  - { source: D2.1 Table 6, cell: { language: Maltese, system: HardKuma semi-supervised }, accuracy: 86.0 }
  - { source: D2.1 Table 6, cell: { language: Navajo, system: encoder-decoder }, accuracy: 60.67 }
  - { source: D2.1 Table 6, cell: { language: Navajo, system: MSVED }, accuracy: 84.24 }
  - { source: D2.1 Table 6, cell: { language: Navajo, system: HardKuma }, accuracy: 93.72 }
  - { source: D2.1 Table 6, cell: { language: Navajo, system: MSVED semi-supervised }, accuracy: 95.28 }
  - { source: D2.1 Table 6, cell: { language: Navajo, system: HardKuma semi-supervised }, accuracy: 96.74 }
  - { source: D2.1 Table 6, cell: { language: Russian, system: encoder-decoder }, accuracy: 80.23 }
  - { source: D2.1 Table 6, cell: { language: Russian, system: MSVED }, accuracy: 74.55 }
  - { source: D2.1 Table 6, cell: { language: Russian, system: HardKuma }, accuracy: 73.65 }
  - { source: D2.1 Table 6, cell: { language: Russian, system: MSVED semi-supervised }, accuracy: 82.98 }
  - { source: D2.1 Table 6, cell: { language: Russian, system: HardKuma semi-supervised }, accuracy: 80.12 }
  - { source: D2.1 Table 6, cell: { language: Spanish, system: encoder-decoder }, accuracy: 93.28 }
  - { source: D2.1 Table 6, cell: { language: Spanish, system: MSVED }, accuracy: 85.41 }
  - { source: D2.1 Table 6, cell: { language: Spanish, system: HardKuma }, accuracy: 88.98 }
  - { source: D2.1 Table 6, cell: { language: Spanish, system: MSVED semi-supervised }, accuracy: 92.99 }
  - { source: D2.1 Table 6, cell: { language: Spanish, system: HardKuma semi-supervised }, accuracy: 92.99 }
