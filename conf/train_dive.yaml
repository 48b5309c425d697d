defaults:
  - count_cooccurrences
  - _self_

out: out/train_dive
dimensions: 100
negatives: ${oc.select:language.dive.negatives,30}
steps: 1200
learning_rate: 0.03
smoothing: 0.01
device: auto
