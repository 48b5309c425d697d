code: en
model: google-bert/bert-base-uncased

# Table 3.1 of Paes 2021, as printed. The first four are its best, in order.
patterns:
  - x or some other y
  - x or any other y
  - x and any other y
  - x is a y
  - x is a type of y
  - x which is kind of y
  - x and some other y
  - x a special case of y
  - x which is a example of y
  - x and others y
  - x which is called y
  - x or others y
  - x which is a class of y
  - x , a y
  - x including y

bhearst:
  top_k: 1
  combine: min_rank
  development: hypenet_train

# Chosen by benchmarks/choose_cues.py. docs/scoring.md explains the notation.
contrast:
  - {weight: 1, pattern: "x:indefinite or any other [y]"}
  - {weight: 0.65, pattern: "[y:plural] such as x:plural"}
  - {weight: -0.6, pattern: "_ and other [y:plural]"}
  - {weight: -0.45, pattern: "y or [x]"}

# For cues. The first regular expression that matches a term rewrites it.
forms:
  indefinite: [['^(?=[aeiou])', 'an '], ['^', 'a ']]
  plural:
    - ['(ss|x|ch|sh|z|us)$', '\1es']
    - ['s$', 's']
    - ['([^aeiou])y$', '\1ies']
    - ['man$', 'men']
    - ['$', 's']

# Chosen by benchmarks/choose_discovery_cues.py.
discovery:
  - {weight: 1, pattern: "a x or any other [y]"}
  - {weight: -0.5, pattern: "the _ or some other [y]"}
  - {weight: 0.25, pattern: "a [y] such as x"}

# Base/inflected. Discovery does not take a form of a term for its hypernym.
endings: [/s, /es, y/ies, f/ves, fe/ves, is/es, um/a, on/a, us/i, a/ae, ex/ices, ix/ices,
  man/men, person/people, child/children, ouse/ice, oot/eet, ooth/eeth, oose/eese]
