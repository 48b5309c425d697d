defaults:
  - job
  - model
  - scorer
  - _self_

pairs: null
out: out/score_pairs
scorer: auto
calibration: null
positive_share: 0.5
