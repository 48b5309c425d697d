# Spanish, by configuration alone. docs/languages.md says what has been evaluated.
code: es
model: google-bert/bert-base-multilingual-cased

# The braces are needed, since "y" is a word.
patterns:
  - "{x} o cualquier otro {y}"
  - "{x} es un tipo de {y}"
  - "{x} u otro {y}"
  - "{x} o algún otro {y}"

bhearst:
  top_k: 4
  combine: min_rank

endings: [/s, /es, z/ces, ón/ones, o/a, o/as]

# Words whose full stop ends no sentence: anywhere, or only before a number.
sentences:
  abbreviations: sr sra sres sras srta dr dra dres prof profa lic ing arq d dña ud uds vd vds sto sta av avda
    excmo excma ilmo gral cnel pte cf vs aprox ej dpto depto univ ee trad
  before_numbers: n nº n.º no núm p pp pág págs art arts cap fig figs vol vols s ed al c ca tel máx mín
    ene feb mar abr may jun jul ago sep sept oct nov dic

tagger:
  model: es_core_news_md
  infinitive: '[aeií]r$'

hearst:
  patterns:
    - y tales|tal como x
    - y:plural , como x
    - y:plural como x:list
    - y incluyendo|especialmente x
    - x e|o|u|y otros|otras y
    - ^ x es|fue un|una y
    - ^ x es|fue un|una tipo|especie|clase de y
  noun_phrase:
    shape: "P+(lP+)*|NA*(lNA*)?"
    head: first
    conjunctions: ["y", e, o, u]
    links: [de]
    determiners: [otro, otra, otros, otras, varios, varias]
    vague: [caso, clase, cosa, ejemplo, especie, forma, manera, número, parte, tipo, vez]

expressions:
  light_verbs:
    - "[lemma~/dar|echar|hacer|llevar|poner|prestar|realizar|sufrir|tener|tomar/ upos=VERB]
      [upos~/DET|ADJ|ADV|NUM|PRON/]{repeat={0,3} ignore=true} [upos=NOUN]"
    - "[lemma~/entrar|llevar|poner|tener/] [lemma~/a|en/] [upos=NOUN]"
  compounds:
    - "[upos=NOUN] [upos=ADJ]"
    - "[upos=NOUN] [lemma=de] [upos=NOUN]"
