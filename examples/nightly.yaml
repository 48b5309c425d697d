# lexrel nightly config=examples/nightly.yaml
out: out/releases  # Or s3://bucket/releases
store: out/nightly-store  # Its own, since prune deletes whatever no release needs

targets:
  statistics:
    job: count_cooccurrences
    corpus: examples/corpus_en.txt
    min_count: 2
    pmi_threshold: 0
  embeddings:
    job: train_dive
    corpus: examples/corpus_en.txt
    min_count: 1
    pmi_threshold: 0
    steps: 40
  counts:
    job: count_hearst
    corpus: examples/corpus_en.txt
  scores:
    job: score_pairs
    pairs: examples/pairs_en.tsv
    counts: target:counts
    gates: {max_ap_drop: 0.5}
  lexicon:
    job: translate_mwe
    language: pt
    source: examples/parallel.pt
    target: examples/parallel.en
  taxonomy:
    job: build_taxonomy
    corpus: examples/market_en.txt
    root: food
    decisions: examples/market_decisions.csv
