titles: [dhr, mevr, mw, dr, drs, mr, ir, ing, prof]
leading: [bijv, bv, o.a, d.w.z, m.b.t, ca, st]
before_numbers: [nr, art, blz]
abbreviations: [enz, etc]
openers: [dat, de, deze, dit, een, en, er, het, hij, ik, in, maar, we, wij, ze]
fillers: [eh, ehm, uh, uhm, euh]
binding: [de, het, een, aan, bij, door, in, met, naar, om, onder, op, over, tegen, tot, tussen, uit, van, voor, zonder]
clause_openers: [hoewel, maar, omdat, want]
numerals:
  percent: [procent]
  thousand: [duizend]
  large: [miljoen, miljard, biljoen]
  between: [tussen]
  link: en
