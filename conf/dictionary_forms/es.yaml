# How a Spanish dictionary prints an entry. lexrel_dist/mwe/forms/rules.py explains the keys.
plural_endings:
  s: [""]
  es: [""]
  ces: [z]
  ones: [ón]
  anes: [án]
  enes: [én]
  ines: [ín]
  unes: [ún]
  eses: [és]
irregular_plurals: {imágenes: imagen, órdenes: orden, orígenes: origen, márgenes: margen,
  jóvenes: joven, exámenes: examen, volúmenes: volumen, crímenes: crimen, regímenes: régimen,
  caracteres: carácter, especímenes: espécimen, grandes: grande, análisis: análisis,
  crisis: crisis, tesis: tesis, síntesis: síntesis, dosis: dosis, virus: virus}
fixed_plurals: [afueras, alrededores, enseres, finanzas, gafas, heces, microondas, nupcias, tijeras,
  vacaciones, víveres, aguas residuales, artes plásticas, bellas artes, ciencias naturales,
  ciencias sociales, derechos humanos, derechos de autor, fuerzas armadas, rayos x,
  recursos humanos, relaciones internacionales, relaciones públicas, dar gracias, dar frutos,
  hacer compras, tener ganas, tomar medidas]
gender_endings:
  feminine: .+(ción|sión|dad|encia|ancia|tud|logía|grafía|umbre)
  masculine: .+(ismo|miento|aje|ario|ador)
participle_ending: ["(?<=[dths])[oa]s?$", o]
articles: {el: el, la: la, los: los, las: las, un: un, una: un, unos: "", unas: ""}
contractions: {del: de el, al: a el}
keeps_articles: true
# The last pattern that matches wins. It sees the next word, a space and that word's gender.
indefinite_articles: {un: "", una: ".* feminine"}
light_verbs: [cometer, dar, efectuar, hacer, realizar, tomar]
governed: [a, con, contra, de, en, entre, para, por, sobre]
genitive: de
idioms: {hacer uso: hacer uso de,
  dar lugar: dar lugar a, dar origen: dar origen a, formar parte: formar parte de,
  valer pena: valer la pena}
