# The keys of every job. docs/configuration.md describes them.
defaults:
  - language: en
  # With a slash, this is no choice for +cluster=NAME to clash with, but a base to merge over.
  - cluster/local
  - _self_

store: lexrel-store
data_dir: null
encoding: utf-8
seed: 0
