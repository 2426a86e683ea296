# Their dot ends no sentence, and none ends after them.
titles: [mr, mrs, messrs, dr, prof, mx]
adds_title_dots: true
# Their dot ends no sentence. Text that names no language is read by this file, so a few are German.
leading: [ms, st, vs, e.g, i.e, cf, ca, approx, z.b, d.h, bzw, nr]
# Their dot ends no sentence before a number.
before_numbers: [jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, "no", nos, fig, vol, ch, sec, art, pp, est, ext, tel]
# Their dot ends a sentence only before one of the openers.
abbreviations: [etc, inc, ltd, co, corp, jr, sr, bros, dept, ave, blvd, rd, ph.d, oz, lb, lbs, mt, gov, sen, capt, lt, sgt, usw]
openers: [
  a, also, and, as, at, but, he, "he's", her, his, how, however, i, "i'll", "i'm", "i've", if, in, it, "it's", "let's",
  my, "no", now, oh, ok, okay, our, please, she, "she's", so, thank, thanks, that, "that's", the, then, there, "there's",
  these, they, "they're", this, those, we, "we'll", "we're", "we've", well, what, when, where, who, why, yeah, "yes", you,
  "you're",
]
# Words that always have these capitals.
spellings: [
  I, "I'd", "I'll", "I'm", "I've", Mr, Mrs, Dr, "o'clock", AirPods, AT&T, ChatGPT, DoorDash, eBay, ExxonMobil, FaceTime, FedEx, GitHub,
  GitLab, iCloud, iMac, iMessage, iOS, iPad, iPhone, iPod, iTunes, JavaScript, JetBlue, JPMorgan, LinkedIn, MacBook,
  macOS, MySQL, OneDrive, OpenAI, PayPal, PepsiCo, PhD, PlayStation, PowerPoint, SharePoint, SoundCloud, SpaceX, TikTok,
  TypeScript, WeChat, WhatsApp, Wi-Fi, WiFi, WordPress, YouTube,
]
# A name that starts so has a capital after it too.
name_prefixes: [Mc, "O'"]
# Frequent words that other languages seldom have. They tell English without a detector.
common: [
  about, after, "and", any, are, back, be, because, been, before, but, can, could, did, does, "don't", eight, everyone,
  first, five, four, from, get, going, good, got, have, hello, here, him, his, how, hundred, "i'm", if, into, it, "it's",
  just, know, like, million, more, morning, much, nine, not, now, okay, one, only, other, our, out, please, really, right,
  said, say, see, seven, she, should, some, than, thank, thanks, that, "that's", the, their, them, then, there, these,
  they, think, this, thousand, three, time, twenty, two, up, us, very, "we're", well, were, what, when, where, which, who,
  why, with, would, yeah, year, "yes", you, your,
]
# Filled pauses, which some recognisers leave out.
fillers: [uh, um, er, erm, ah, eh]
# A question with one of these is no yes/no question.
wh_words: [what, whatever, who, whoever, whom, whose, why, when, where, which, how]
tagger: morphmodel_en.pgz
