# Which tags help, on which side and by which mechanism? English to Turkish, on 8,000 Tatoeba pairs.
# docs/studies.md has the findings.
name: tagging
extends: tiny
obtain: >
  The corpus is a fixed split of the Turkish-English Tatoeba pairs in OPUS. The treebanks are UD_Turkish-IMST and
  UD_English-EWT, from https://universaldependencies.org.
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
annotation:
  tr:
    treebank:
      train: $MORPHGRID_DATA/ud/UD_Turkish-IMST/tr_imst-ud-train.conllu.gz
      dev: $MORPHGRID_DATA/ud/UD_Turkish-IMST/tr_imst-ud-dev.conllu.gz
  en:
    treebank:
      train: $MORPHGRID_DATA/ud/UD_English-EWT/en_ewt-ud-train.conllu.gz
      dev: $MORPHGRID_DATA/ud/UD_English-EWT/en_ewt-ud-dev.conllu.gz
segmentation: { method: bpe, merges: 2000 }
model:
  dropout: 0.1 # chosen on dev, by segmentation-dropout.yaml
training:
  maxEpochs: 16
grid:
  tagging:
    none: {}
    interleaved: { target: pos, approach: interleave, sharing: all }
    interleaved-outputs: { target: pos, approach: interleave, sharing: outputs }
    interleaved-decoders: { target: pos, approach: interleave, sharing: decoders }
    multitask: { target: pos, approach: multitask, sharing: all }
    multitask-outputs: { target: pos, approach: multitask, sharing: outputs }
    multitask-decoders: { target: pos, approach: multitask, sharing: decoders }
    multitask-light: { target: pos, approach: multitask, sharing: outputs, weight: 0.2 }
    gradnorm: { target: pos, approach: multitask, sharing: outputs, weight: gradnorm }
    dummy: { target: dummy }
    morphology: { target: morphology }
    pos+features: { target: pos+features }
    source: { source: pos }
    both: { source: pos, target: pos }
    curriculum: { curriculum: true }
  seed: [1, 2, 3]
baseline: { tagging: none }
