# How a Portuguese dictionary prints an entry. lexrel_dist/mwe/forms/rules.py explains the keys.
plural_endings:
  s: [""]
  ões: [ão]
  ães: [ão]
  ns: [m]
  res: [r]
  zes: [z]
  ses: [s]
  eses: [ês]
  ais: [al]
  éis: [el]
  eis: [el, il]
  óis: [ol]
  uis: [ul]
  is: [il]
irregular_plurals: {mães: mãe, raízes: raiz, juízes: juiz, caracteres: caractere, males: mal,
  bons: bom, simples: simples, vírus: vírus, fases: fase, bases: base, teses: tese, meses: mês,
  leis: lei, pais: pai, reais: real, ônibus: ônibus, lápis: lápis}
fixed_plurals: [afazeres, algemas, anais, arredores, bodas, condolências, costas, férias, fezes,
  finanças, micro-ondas, núpcias, óculos, olheiras, parabéns, para-raios, pêsames, trevas, víveres,
  artes plásticas, artes visuais, ciências exatas, ciências humanas, ciências sociais,
  ciências biológicas, ciências naturais, direitos autorais, direitos humanos, forças armadas,
  histórias em quadrinhos, recursos humanos, recursos hídricos, relações públicas,
  relações internacionais, relações exteriores, raios x, dar frutos, dar ouvidos, dar asas,
  fazer compras, prestar contas, tomar providências]
gender_endings:
  feminine: (?!coração$).+(ção|dade|ência|ância|tude|logia|grafia)|(?!personagem$).+agem
  masculine: .+(ismo|mento|ário|ório|ador)
participle_ending: ["(?<=[dts])[oa]s?$", o]
articles: {o: o, a: a, os: os, as: as, um: "", uma: "", uns: "", umas: ""}
contractions: {do: de o, da: de a, dos: de os, das: de as, "no": em o, na: em a, nos: em os,
  nas: em as, ao: a o, à: a a, aos: a os, às: a as, pelo: por o, pela: por a, pelos: por os,
  pelas: por as, num: em um, numa: em uma, desse: de esse, dessa: de essa, desses: de esses,
  dessas: de essas, deste: de este, desta: de esta, destes: de estes, destas: de estas,
  nesse: em esse, nessa: em essa, nesses: em esses, nessas: em essas, neste: em este,
  nesta: em esta, nestes: em estes, nestas: em estas, disso: de isso, dele: de ele, dela: de ela,
  deles: de eles, delas: de elas, daquele: de aquele, daquela: de aquela, àquele: a aquele,
  àquela: a aquela}
governed: [a, com, contra, de, em, entre, para, por, sobre]
genitive: de
idioms: {fazer uso: fazer uso de, tomar conta: tomar conta de,
  abrir mão: abrir mão de, dar origem: dar origem a, dar início: dar início a,
  fazer parte: fazer parte de, lançar mão: lançar mão de, valer pena: valer a pena}
