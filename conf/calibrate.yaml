defaults:
  - job
  - model
  - scorer
  - _self_

pairs: null
out: out/calibrate
scorer: auto
