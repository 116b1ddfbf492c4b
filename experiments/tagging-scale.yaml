# The best interleaved and the best multi-task variant of tagging.yaml, as chosen on dev, with one thing changed at a
# time. docs/studies.md has the findings.
name: tagging-scale
extends: ./tagging.yaml
obtain: See tagging.yaml.
grid:
  condition:
    base: {}
    larger: { corpus: { size: 16000 } }
    noisy: { tagging: { noise: 0.3 } }
    recurrent: { model: { architecture: recurrent } }
  tagging:
    none: {}
    interleaved: { target: pos, approach: interleave, sharing: all }
    multitask: { target: pos, approach: multitask, sharing: outputs }
  seed: [1, 2, 3]
exclude:
  - { condition: [larger, noisy, recurrent], seed: 3 }
baseline: { tagging: none }
figures:
  - { kind: scores }
  - { kind: differences }
  - { kind: size, width: 10 }
  - { kind: errors }
  - { kind: curves }
