# Translating into stems or segments, English to Finnish, as in Table 1 of Clifton and Sarkar.
# docs/studies.md has the findings. Voikko comes with "apt install libvoikko-dev voikko-fi".
name: inflection
extends: tiny
obtain: The corpus is a fixed split of the Finnish-English Tatoeba pairs from manythings.org/anki.
corpus:
  source: en
  target: fi
  size: 10000
  train: $MORPHGRID_DATA/tatoeba-en-fi-split/train.tsv.gz
  dev:
    source: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.en
    target: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.fi
  test:
    source: $MORPHGRID_DATA/tatoeba-en-fi-split/test.en
    target: $MORPHGRID_DATA/tatoeba-en-fi-split/test.fi
annotation:
  fi: { voikko: true }
segmentation: # As in a phrase table, each word, stem or suffix is one token.
  source: { method: bpe, merges: 2000 }
  target: { method: word }
model:
  dropout: 0.1
training:
  maxEpochs: 12
grid:
  system:
    words: {}
    unsupervised segments: { generation: { target: segments, segmenter: morfessor } }
    supervised segments: { generation: { target: segments } }
    stems + tag CRF: { generation: { target: stems, model: crf } }
    segments + suffix CRF: { generation: { target: segments, model: crf } }
    BPE: { segmentation: { target: { method: bpe, merges: 2000 } } }
    stems + log-linear: { generation: { target: stems, model: loglinear } }
  seed: [1, 2, 3]
published: # Phrase-based, on a million pairs of Europarl.
  - { source: Clifton and Sarkar, cell: { system: words }, bleu: 14.39 }
  - { source: Clifton and Sarkar, cell: { system: unsupervised segments }, bleu: 14.94 }
  - { source: Clifton and Sarkar, cell: { system: supervised segments }, bleu: 14.58 }
  - { source: Clifton and Sarkar, cell: { system: stems + tag CRF }, bleu: 10.09 }
  - { source: Clifton and Sarkar, cell: { system: segments + suffix CRF }, bleu: 14.58 }
