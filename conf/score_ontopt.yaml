defaults:
  - score_pairs
  - _self_
  - override language: pt

out: out/score_ontopt
ontopt: null
