titles: [m, mm, dr, pr]
leading: [cf, st, av, env, ex]
before_numbers: [art, p, vol]
abbreviations: [etc]
openers: [alors, "c'est", ce, cette, elle, en, et, il, ils, je, la, le, les, mais, nous, "on", un, une, vous]
fillers: [euh, heu, hum, hmm]
binding: [
  le, la, les, un, une, des, du, de, au, aux, à, avec, chez, dans, en, entre, par, pour, sans, sous, sur, vers, ce, cet,
  cette, ces, mon, ma, mes, son, sa, ses, notre, votre,
]
clause_openers: [car, mais, parce, puisque]
numerals:
  percent: [pour cent, pourcent, pourcents]
  percent_sign: " %"
  thousand: [mille]
  large: [million, millions, milliard, milliards]
  between: [entre]
  link: et
spaced_marks: "?!:;"
