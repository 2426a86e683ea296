titles: [dr, prof, hr]
leading: [z.b, d.h, u.a, v.a, z.t, bzw, ca, nr, st, vgl, ggf, evtl, sog, inkl, bspw, zzgl, dipl, med]
before_numbers: [abs, art, kap, abb, tel, jan, feb, okt, nov, dez]
abbreviations: [usw, etc, mio, mrd, str, jh, chr, co]
ordinal_dots: true
openers: [
  aber, also, als, am, auch, bei, da, damit, danach, dann, das, dem, den, denn, der, deshalb, die, dies, diese, dieser,
  doch, dort, du, ein, eine, er, es, für, heute, hier, ich, ihr, im, in, ja, jetzt, man, mit, nach, nein, nun, sie, so, und,
  was, wenn, wer, wie, wir, wo,
]
fillers: [äh, ähm, öh, öhm, hm]
tagger: morphmodel_ger.pgz
