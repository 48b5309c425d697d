defaults:
  - count_cooccurrences
  - _self_

out: out/train_dive
dimensions: 100
negatives: ${oc.select:language.dive.negatives,2}
steps: ${oc.select:language.dive.steps,400}
learning_rate: ${oc.select:language.dive.learning_rate,0.05}
checkpoint_seconds: 60
smoothing: 0.01
device: auto
