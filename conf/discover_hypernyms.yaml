defaults:
  - job
  - model
  - _self_

out: out/discover_hypernyms
terms: null
vocabulary: null
top_k: 15
patterns: null
stopwords: null
max_pieces: 6

# Which pairs enter the taxonomy.
accept_rank: 1
accept_score: null
scheme_iri: urn:lexrel:taxonomy
