# The keys of jobs that run a masked language model.
model: ${language.model}
device: auto
precision: auto
batch_tokens: null
