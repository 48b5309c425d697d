defaults:
  - job
  - model
  - _self_

out: out/train_scorer
pairs: null

# A lexicon, in the place of pairs.
source: null
input: null
princeton: null
parts_of_speech: noun

weights: null
model: null
layer: null
steps: null
exclude: null
