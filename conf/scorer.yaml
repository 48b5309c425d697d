# The keys of jobs that score pairs.
# With no model given, scorer=auto is the learned scorer, and the others use the language's.
model: null
weights: null
patterns: null
top_k: null

# For BHearst.
normalise: balanced
combine: ${language.bhearst.combine}
vocabulary: null

# For scorers that use a corpus.
vectors: null
word2vec_vectors: null
counts: null
svd_rank: 50
