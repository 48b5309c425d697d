# Ray or Spark starts on this machine. Name this file, and it does so even for small work.
address: null
