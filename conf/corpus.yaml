# The keys of jobs that read a corpus.
corpus: null
corpus_format: auto
text_field: text
max_words: null
