# The keys of jobs that score pairs.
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
