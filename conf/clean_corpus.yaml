defaults:
  - job
  - corpus
  - _self_

out: out/clean_corpus
min_count: 10
stopwords: null
