titles: [sr, sra, srs, dr, dra, prof, profa, eng]
leading: [av, ex, sto, sta]
before_numbers: [art, pág]
abbreviations: [etc, ltda]
openers: [a, as, e, é, ele, ela, em, esta, este, eu, mas, não, o, os, um, uma]
fillers: [hã, ãh, ahn, hum, hmm]
binding: [
  o, a, os, as, um, uma, ao, aos, à, com, da, das, de, do, dos, em, entre, na, nas, "no", nos, para, pela, pelo, por,
  sem, sobre,
]
clause_openers: [embora, mas, porém, porque]
numerals:
  percent: [por cento]
  thousand: [mil]
  large: [milhão, milhões, bilhão, bilhões, bilião, biliões, trilhão, trilhões]
  between: [entre]
  link: e
