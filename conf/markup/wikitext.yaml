# Names in wikitext, in any letter case.

# These tags go with all that they hold.
not_prose: >
  categorytree, ce, chem, code, gallery, graph, hiero, imagemap, includeonly, indicator, inputbox,
  mapframe, maplink, math, pre, ref, references, score, script, source, style, syntaxhighlight,
  templatedata, templatestyles, timeline

# A link into one of these namespaces goes, with its caption. A dump's header gives its own names
# too, but not their aliases, and some dumps have no header.
media_and_categories: >
  file, image, media, category,
  ficheiro, arquivo, imagem, multimédia, mídia, categoria,
  archivo, imagen, medio, categoría,
  immagine, fichier, catégorie, datei, bild, kategorie

# A link to such a file goes, whatever its namespace is called.
media_extensions: >
  djvu, flac, gif, jpeg, jpg, mid, midi, mp3, mp4, mpeg, mpg, oga, ogg, ogv, opus, pdf, png, stl,
  svg, tif, tiff, wav, webm, webp, xcf

# A link into one of these namespaces leaves only its label.
other_namespaces: >
  project, wikipedia, wp, help, template, portal, special, talk, user, commons, meta,
  wikipédia, ajuda, predefinição, especial, usuário, ayuda, plantilla, usuario,
  aiuto, portale, speciale, utente

# A link to one of these wikis leaves its label or else its title.
sister_projects: w, wikt, wiktionary, s, wikisource, q, wikiquote, b, wikibooks, species

# What joins the two ends of a range in {{convert}}.
range_words: to, to(-), and, and(-), or, by, x, ×, -, –, +/-, ±, a, e, y, o, ou, até
