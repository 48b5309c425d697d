defaults:
  - job
  - model
  - _self_

pairs: null
out: out/score_pairs
scorer: cloze
patterns: null
top_k: null

# For scorer=bhearst.
normalise: balanced
combine: ${language.bhearst.combine}
vocabulary: null
