# Does the segmentation still matter once there is back-translation or a parent? English to Finnish, on 3,000 Tatoeba pairs.
# docs/studies.md has the findings.
name: more-data
extends: tiny
obtain: >
  The corpus is a fixed split of the Finnish-English Tatoeba pairs from manythings.org. The parent's is the English-Hungarian
  test set of the Tatoeba Challenge, v2021-08-07.
corpus:
  source: en
  target: fi
  size: 3000
  train: $MORPHGRID_DATA/tatoeba-en-fi-split/train.tsv.gz
  dev:
    source: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.en
    target: $MORPHGRID_DATA/tatoeba-en-fi-split/dev.fi
  test:
    source: $MORPHGRID_DATA/tatoeba-en-fi-split/test.en
    target: $MORPHGRID_DATA/tatoeba-en-fi-split/test.fi
training:
  precision: bf16
grid:
  data:
    plain: {}
    back-translated:
      backTranslate: { ratio: 3 }
      corpus:
        monolingual: # the Finnish side of the pairs beyond the size
          target: $MORPHGRID_DATA/tatoeba-en-fi-split/train.tsv.gz
    transferred:
      parent:
        corpus:
          source: en
          target: hu
          train:
            source: $MORPHGRID_DATA/tatoeba-challenge/eng-hun/tatoeba-test-v2021-08-07.eng.gz
            target: $MORPHGRID_DATA/tatoeba-challenge/eng-hun/tatoeba-test-v2021-08-07.hun.gz
  segmentation:
    bpe: { method: bpe, merges: 1500, joint: false }
    unigram: { method: unigram, pieces: 1500, joint: false }
  seed: [1, 2]
baseline: { data: plain }
