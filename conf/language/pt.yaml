code: pt
model: neuralmind/bert-base-portuguese-cased

# Table 3.2 of Paes 2021. The first four are its best, in order.
patterns:
  - x ou qualquer outro y
  - x é um tipo de y
  - x ou outro y  # The table prints "ou outros", but this is what the author ran.
  - x ou algum outro y
  - x e qualquer outro y
  - x que é um tipo de y
  - x e algum outro y
  - x é um y
  - x é um caso especial de y
  - x que é um exemplo de y
  - x e outros y
  - x que é chamado de y
  - x que é uma classe de y
  - x , um y
  - x incluindo y

bhearst:
  top_k: 4
  combine: min_rank

# Chosen by benchmarks/choose_cues.py, with multilingual BERT.
contrast:
  - {weight: 1, pattern: "x ou qualquer outro|outra [y]"}
  - {weight: 0.3, pattern: "_ ou qualquer outro [y]"}
  - {weight: -0.3, pattern: "x ou [y]"}
  - {weight: -0.5, pattern: "_ ou [y]"}
  - {weight: -0.25, pattern: "y ou outro tipo de [x]"}

discovery:
  - {weight: 1, pattern: "x ou qualquer outro|outra [y]"}

# Base/inflected. Discovery does not take a form of a term for its hypernym.
endings: [/s, /es, ão/ões, ão/ães, l/is, l/s, el/éis, ol/óis, m/ns, o/a, o/as, r/ra, r/ras]

# Table 5.2 of Paes 2021.
dive: {pmi_threshold: 15, negatives: 15}

hearst:
  tagger: pt_core_news_md
  patterns:
    - y tais|tal como x
    - y:plural , como x
    - y:plural como x:list
    - y:plural como o|a x
    - y como por exemplo x
    - y incluindo|especialmente|principalmente|nomeadamente x
    - x e|ou outros|outras y
    - x ou outro|outra y
    - x e|ou qualquer|algum|alguma|muitos|muitas outro|outra|outros|outras y
    - x entre outros|outras y
    - ^ x é|foi um|uma y
    - ^ x é|foi um|uma tipo|espécie|forma|exemplo|variedade de y
    - ^ x são tipos|espécies|formas|exemplos de y
    - x um|uma tipo|espécie de y
  noun_phrase:
    shape: "P+(lP+)*|NA*(lNA*)?"
    head: first
    conjunctions: [e, ou]
    links: [de]
    determiners: [outro, outra, outros, outras, vários, várias, diversos, diversas]
    vague: [caso, coisa, cousa, espécie, exemplo, forma, maneira, membro, modo, número, parte,
      série, tipo, variedade, vez, etc, etc.]
