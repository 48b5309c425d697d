defaults:
  - job
  - corpus
  - _self_

out: out/count_hearst
examples: 3
