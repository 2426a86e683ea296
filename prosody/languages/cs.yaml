titles: [ing, mgr, bc, mudr, judr, phdr, rndr, prof, doc, dr]
leading: [např, tzv, tj, tzn, resp, popř, mj, sv, cca]
before_numbers: [č, čl, odst, str, r]
abbreviations: [atd, apod, aj, sb, mil, mld, tis]
ordinal_dots: true
openers: [a, ale, děkuji, já, je, my, na, pak, proto, tak, takže, teď, ten, to, v]
fillers: [eh, ehm, ee, eee, hm, hmm]
binding: [bez, do, k, ke, na, nad, o, od, po, pod, pro, před, při, s, u, v, ve, z, za, ze]
clause_openers: [aby, ale, když, který, která, které, protože, že]
