defaults:
  - job
  - expressions
  - _self_

out: out/extract_mwe
corpus: null
corpus_format: auto
text_field: text
rank_by: t
