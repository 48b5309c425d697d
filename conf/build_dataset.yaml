defaults:
  - job
  - _self_

out: out/build_dataset
source: null
input: null

# For source=wordnet.
princeton: null
parts_of_speech: noun

negatives: random
negatives_per_positive: null
positives: null
height: 1
phrases: false
senses: null
common_words: null
vocabulary: null
exclude: null
split: random
validation_share: 0.1
