defaults:
  - job
  - parallel
  - _self_
  - override language: pt

out: out/train_bivec
