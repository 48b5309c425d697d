defaults:
  - clean_corpus
  - _self_

out: out/count_cooccurrences
window: 10
pmi_threshold: ${oc.select:language.dive.pmi_threshold,30}
partitions: null
