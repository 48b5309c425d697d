defaults:
  - job
  - _self_

out: out/evaluate_mwe
result: null
gold: null
sheets: null
categories: LVC
