# The study of agglutinative.yaml at the size at which GoURMET published it: 16 pairs of 200,000 sentences,
# Transformer-base, and FLORES as dev and test. It needs GPUs, and has not been run.
name: agglutinative-full
extends: base
obtain: >
  The published study trained on JW300, which morphgrid cannot download. Put 200,000 or more line-aligned pairs for each
  of the languages there, or name a corpus of OPUS, as in --set "grid.corpus.en→fi.train={opus: NAME, version: VERSION}".
  Check them first: the paper's Tamil corpora, and perhaps its Kazakh ones, were misaligned.
corpus:
  size: 200000
  dev: { flores: dev }
  test: { flores: devtest }
scoring:
  metric: bleu
grid:
  corpus:
    en→fi:
      source: en
      target: fi
      train: { source: $MORPHGRID_DATA/jw300/en-fi.en, target: $MORPHGRID_DATA/jw300/en-fi.fi }
    en→et:
      source: en
      target: et
      train: { source: $MORPHGRID_DATA/jw300/en-et.en, target: $MORPHGRID_DATA/jw300/en-et.et }
    en→hu:
      source: en
      target: hu
      train: { source: $MORPHGRID_DATA/jw300/en-hu.en, target: $MORPHGRID_DATA/jw300/en-hu.hu }
    en→tr:
      source: en
      target: tr
      train: { source: $MORPHGRID_DATA/jw300/en-tr.en, target: $MORPHGRID_DATA/jw300/en-tr.tr }
    en→kk:
      source: en
      target: kk
      train: { source: $MORPHGRID_DATA/jw300/en-kk.en, target: $MORPHGRID_DATA/jw300/en-kk.kk }
    en→ta:
      source: en
      target: ta
      train: { source: $MORPHGRID_DATA/jw300/en-ta.en, target: $MORPHGRID_DATA/jw300/en-ta.ta }
    en→te:
      source: en
      target: te
      train: { source: $MORPHGRID_DATA/jw300/en-te.en, target: $MORPHGRID_DATA/jw300/en-te.te }
    en→ml:
      source: en
      target: ml
      train: { source: $MORPHGRID_DATA/jw300/en-ml.en, target: $MORPHGRID_DATA/jw300/en-ml.ml }
    en→sw:
      source: en
      target: sw
      train: { source: $MORPHGRID_DATA/jw300/en-sw.en, target: $MORPHGRID_DATA/jw300/en-sw.sw }
    en→xh:
      source: en
      target: xh
      train: { source: $MORPHGRID_DATA/jw300/en-xh.en, target: $MORPHGRID_DATA/jw300/en-xh.xh }
    fi→hu:
      source: fi
      target: hu
      train: { source: $MORPHGRID_DATA/jw300/fi-hu.fi, target: $MORPHGRID_DATA/jw300/fi-hu.hu }
    et→hu:
      source: et
      target: hu
      train: { source: $MORPHGRID_DATA/jw300/et-hu.et, target: $MORPHGRID_DATA/jw300/et-hu.hu }
    tr→kk:
      source: tr
      target: kk
      train: { source: $MORPHGRID_DATA/jw300/tr-kk.tr, target: $MORPHGRID_DATA/jw300/tr-kk.kk }
    ta→te:
      source: ta
      target: te
      train: { source: $MORPHGRID_DATA/jw300/ta-te.ta, target: $MORPHGRID_DATA/jw300/ta-te.te }
    ta→ml:
      source: ta
      target: ml
      train: { source: $MORPHGRID_DATA/jw300/ta-ml.ta, target: $MORPHGRID_DATA/jw300/ta-ml.ml }
    sw→xh:
      source: sw
      target: xh
      train: { source: $MORPHGRID_DATA/jw300/sw-xh.sw, target: $MORPHGRID_DATA/jw300/sw-xh.xh }
  segmentation:
    BPE 2k: { method: bpe, merges: 2000 }
    BPE-dropout 2k: { method: bpe, merges: 2000, dropout: 0.1 }
    VOLT: { method: volt, step: 400, maxMerges: 10000 }
  seed: [1, 2, 3]
baseline: { segmentation: BPE 2k }
figures:
  - kind: scores
    name: with-english
    only: { corpus: [en→fi, en→et, en→hu, en→tr, en→kk, en→ta, en→te, en→ml, en→sw, en→xh] }
  - kind: scores
    name: without-english
    only: { corpus: [fi→hu, et→hu, tr→kk, ta→te, ta→ml, sw→xh] }
  - { kind: differences }
  - { kind: volt }
