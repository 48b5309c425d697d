# The keys of jobs that read a parallel text.
defaults:
  - language@target_language: en
  - _self_

source: null
target: null
corpus_format: auto

# MultiVec's defaults.
bivec:
  dimensions: 100
  window: 5
  min_count: 5
  epochs: 5
  negatives: 5
  learning_rate: 0.05
  subsampling: 0.001
threads: 2
