titles: [sig, dott, prof, avv, ing, "on"]
leading: [es, cfr]
before_numbers: [art, pag]
abbreviations: [ecc, etc]
openers: [e, è, i, il, in, io, la, le, ma, non, per, questo, si, un, una]
fillers: [ehm, uhm, eee, mmm]
binding: [
  il, lo, la, i, gli, le, un, uno, una, a, al, alla, ai, con, da, dal, dalla, di, del, della, dei, delle, fra, in, nel,
  nella, per, su, sul, sulla, tra,
]
clause_openers: [ma, mentre, perché, però]
numerals:
  percent: [per cento, percento]
  thousand: [mila, mille]
  large: [milione, milioni, miliardo, miliardi]
  between: [tra, fra]
  link: e
