defaults:
  - clean_corpus
  - _self_

out: out/train_word2vec

# Table 5.3 of Paes 2021, whose window of 20 is 10 on each side.
dimensions: 100
window: 10
negatives: 15
epochs: 15
threads: null
