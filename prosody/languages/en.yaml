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
# Articles, prepositions and possessives. A subtitle's line does not end with one.
binding: [
  a, an, the, my, your, his, our, their, its, about, above, across, after, against, along, among, around, as, at,
  before, behind, below, between, by, despite, during, for, from, in, inside, into, near, of, "off", "on", onto, over,
  per, than, through, throughout, to, toward, towards, under, until, upon, versus, via, with, within, without,
]
# Other words that lean on the next one, so that a break after them is poor.
leaning: [
  am, and, are, be, because, been, but, can, could, every, had, has, have, he, i, "i'd", "i'll", "i'm", "i've", if, is,
  "it's", may, might, must, nor, not, or, shall, she, should, that, these, they, "they're", those, very, was, we,
  "we'll", "we're", "we've", were, when, where, whether, which, while, who, whose, will, would, "you're",
]
# The function words that neither of those lists has. The packaged event detectors were trained with all three.
unstressed: [
  being, did, do, does, "he'd", "he'll", "he's", her, him, it, me, "she'd", "she'll", "she's", so, some, "that's", them,
  there, "there's", "they'd", "they'll", "they've", this, up, us, "we'd", what, you, "you'd", "you'll", "you've",
]
# A line may well start with these, and a comma before them stays when a filler goes.
clause_openers: [
  although, and, because, but, especially, including, or, particularly, so, though, unless, whereas, which, while, who,
]
# A comma after these stays when a filler goes.
set_off: [
  actually, additionally, again, also, anyway, finally, first, firstly, furthermore, hello, hi, however, importantly,
  lastly, meanwhile, moreover, "no", now, oh, ok, okay, overall, second, secondly, sorry, sure, thanks, therefore, well,
  yeah, "yes",
]
meaningful:
  # An edit with one of these, or with n't, goes only if its correction has one too. So it is with numbers.
  negations: ["no", not, never, none, nothing, nobody, nowhere, neither, nor, cannot, without]
  # At the start of a sentence, these answer.
  answers: [yeah, "yes", yep, yup, "no", nope, nah, okay, ok, right, sure, mm-hmm, mhm, uh-huh, uh-uh]
  # These are repeated for emphasis.
  emphatic: [very, really, many, much, long, far, big, never, ever, bye]
  # Grammar doubles these.
  doubled: [that, had]
  # The words in capitals are no fillers here.
  phrases:
    - i|you|we|they|would|i'd|we'd|you'd|they'd|don't|didn't|doesn't|not|do|to LIKE
    - look|looks|looked|feel|feels|felt|seem|seems|seemed|sound|sounds|something|anything|nothing|things|more LIKE
    - LIKE it|that|this|them|to|him|her|me|us
    - do|did|don't|didn't|as|if|let YOU KNOW
    - what I MEAN
    - as|very|pretty|quite|really|went|done|doing WELL
    - this|that|what|which|any|some|the|same|different KIND|SORT OF
    - UH huh|oh
# A question with one of these is no yes/no question.
wh_words: [what, whatever, who, whoever, whom, whose, why, when, where, which, how]
tagger: morphmodel_en.pgz
