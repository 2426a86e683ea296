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
binding: [
  der, die, das, dem, den, des, ein, eine, einem, einen, einer, eines, am, an, auf, aus, bei, beim, bis, durch, für,
  gegen, im, in, ins, mit, nach, ohne, seit, über, um, unter, vom, von, vor, zu, zum, zur, zwischen,
]
clause_openers: [aber, dass, denn, ob, obwohl, sondern, weil, wenn]
numerals:
  # The spoken percent sign, and the written one.
  percent: [prozent]
  percent_sign: " %"
  # A decimal before this stays in words.
  thousand: [tausend]
  # These stay words: 3,5 Millionen.
  large: [million, millionen, milliarde, milliarden, billion, billionen]
  # "zwischen fünf und zwanzig" may be two numbers.
  between: [zwischen]
  link: und
tagger: morphmodel_ger.pgz
compounds:
  # What may stand between two parts. They are also the endings of nouns.
  linkers: [s, es, "n", en, e, er, ens, nen]
  # What a word may lose as a first part: Schule, Schulbus.
  dropped_endings: [e, en, "n"]
  # A word that ends so is a first part, and no word of its own.
  first_part_endings: [ungs, eits, afts, ions]
  # These derive a word, and are no parts. Nor are chains of them, nor either with an inflection.
  suffixes: [in, er, ung, heit, keit, lich, ig, isch, bar, chen, lein, schaft, haft, los, sam, tum, nis, ling, ismus, ist]
  suffix_chains: [erin, istin]
  inflections: [e, en, s, nen, er, es, em]
  # Words that only look like an inflected suffix.
  not_suffixes: [leine, leinen]
  # All other strings of two letters are accidents.
  short_parts: [ei, öl, au, ur, ex]
number_words:
  # Regular expressions, in which spaces do not count. The parts are tried in this order.
  parts:
    - (?:zwanzig|dreissig|dreißig|vierzig|fünfzig|sechzig|siebzig|achtzig|neunzig|hundert|tausend) (?:ste[nmrsl]?$|ern?$)?
    - (?:(?:drei|vier|fünf|sech|sieb|acht|neun)?zehn|elf|zwölf) (?:te[nmrs]?$)?
    - (?:ers|drit|sieb|ach) te[nmrs]?$
    - (?:zwei|vier|fünf|sechs|neun) (?:te[nmrs]?$)?
    - eins$|ein|drei|sieben|acht|und
  # What is written as one word: "zwei drei" is two numbers. $name stands for an earlier shape.
  shapes:
    digit: ein|zwei|drei|vier|fünf|sechs|sieben|acht|neun
    up_to_99: (?:$digit und)? \w{3,4}(?:z|ß|ss)ig | \w{0,4}zehn | elf | zwölf | $digit | eins | ers | drit | sieb | ach
    up_to_999: (?:$digit? hundert)? $up_to_99?
    thousands: $up_to_999 tausend (?:und)?
    hundreds: (?:$digit | \w*zehn | elf | zwölf)? hundert (?:und)?
    ending: s?te[nmrsl]? | ern?
    word: $thousands? $hundreds? $up_to_99? $ending?
  # Parts that neither begin nor end a number.
  links: [und]
  # A number of several parts has one of these in it; hundert has the first.
  hints: [und, tausend]
