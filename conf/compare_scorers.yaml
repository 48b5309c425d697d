defaults:
  - job
  - model
  - scorer
  - _self_

out: out/compare_scorers
datasets: test_sets
scorers: null
sample: null
analysis: true
development: ${oc.select:language.bhearst.development,null}
resamples: 200
