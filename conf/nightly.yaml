# docs/nightly.md describes these keys, which may also stand at the top of the config file.
defaults:
  - job
  - _self_

config: null
out: releases
dry_run: false
force: false
gates:
  min_rows: 1
  max_row_loss: 0.1
  max_ap_drop: 1
