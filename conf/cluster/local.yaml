# Ray or Spark starts on this machine, even for work that is small enough to need neither.
address: null
