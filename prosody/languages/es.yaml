titles: [sr, sra, sres, srta, dr, dra, prof, dña, lic, ing]
leading: [ee, ej, aprox, av, sto, sta]
before_numbers: [art, núm, pág]
abbreviations: [etc, uu, ud, uds]
openers: [el, en, es, esta, este, la, las, los, "no", pero, por, se, un, una, "y", yo]
fillers: [eh, ehm, em, mmm]
binding: [
  el, la, los, las, un, una, unos, unas, a, al, con, de, del, desde, en, entre, hacia, hasta, para, por, sin, sobre, mi,
  mis, su, sus,
]
clause_openers: [aunque, pero, porque, sino]
numerals:
  percent: [por ciento, por cien]
  percent_sign: " %"
  thousand: [mil]
  large: [millón, millon, millones, billón, billones]
  between: [entre]
  link: "y"
opens_questions: true
wh_words: [qué, quién, quiénes, cuál, cuáles, cómo, cuándo, dónde, adónde, cuánto, cuánta, cuántos, cuántas]
question_tags: ["no", verdad, eh, vale, cierto, sí, sabes]
