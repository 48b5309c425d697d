defaults:
  - job
  - parallel
  - expressions
  - model
  - _self_
  - override language: pt

out: out/translate_mwe
method: contextual

# For method=contextual. null suits the model.
model: sentence-transformers/LaBSE
layer: null
min_similarity: null

# For the methods of Vargas 2018.
target_patterns: null
neighbours: 20
source_vectors: null
target_vectors: null
