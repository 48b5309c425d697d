# How an English dictionary prints an entry. lexrel_dist/mwe/forms/rules.py explains the keys.
head_is_last: true
plural_endings:
  s: [""]
  ses: [s, sis]
  xes: [x]
  zes: [z]
  ches: [ch]
  shes: [sh]
  oes: [o]
  ies: [y]
  ves: [f, fe]
  men: [man]
  ae: [a]
  ices: [ex, ix]
irregular_plurals: {bases: base, children: child, criteria: criterion, feet: foot, fungi: fungus,
  geese: goose, leaves: leaf, lives: life, mice: mouse, nuclei: nucleus, phenomena: phenomenon,
  stimuli: stimulus, teeth: tooth, series: series, species: species}
fixed_plurals: [arms, belongings, clothes, customs, data, earnings, economics, electronics, ethics,
  genetics, glasses, goods, graphics, headquarters, humanities, mathematics, means, mechanics, media,
  news, optics, outskirts, people, physics, politics, premises, remains, savings, scissors,
  statistics, surroundings, thanks, trousers, armed forces, civil rights, fine arts, human resources,
  human rights, international relations, public relations, make amends, take turns, take sides,
  take steps, take measures, take pains]
articles: {a: a, an: a, the: the}
keeps_articles: true
# The last pattern that matches wins. It sees the next word, a space and that word's gender.
indefinite_articles:
  a: ""
  an: (?!u[bcfklrst][aeiou]|uni[^mnd]|eu|one\b)[aeiou]|hour|hono|hones|heir|[AEIO]|[FHLMNRSX][^a-z]
light_verbs: [carry, commit, conduct, do, get, give, have, hold, make, perform, play, take]
governed: [about, against, at, between, for, from, in, into, of, "on", over, to, with]
genitive: of
idioms: {make use: make use of,
  give rise: give rise to, take advantage: take advantage of, take care: take care of}
