# The keys of jobs that score pairs.
patterns: null
top_k: null

# For BHearst.
normalise: balanced
combine: ${language.bhearst.combine}
vocabulary: null
