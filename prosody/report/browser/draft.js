// One channel as a system decided it, with the user's corrections.
const TRUTH = { goesOn: "0", ends: "1" };
const LONGEST_UNENDED_WORD = 0.9; // seconds
const LONGEST_SPAN = 300; // words

// A word is { word, text, unit } and a flag for each of `notation.labels`, as in the TSV. It is replaced, never
// changed. A deleted word keeps its place, with `word` and `text` empty.
class Draft {
  constructor(recording, number) {
    const { channel, units, perMille } = recording.decisions[number];
    this.id = `${recording.id}-${number}`;
    this.channel = data.channels[channel];
    this.language = data.languages[this.channel.language];
    this.perMille = perMille;
    this.attached = new Set(this.channel.attached);
    this.flags = Object.fromEntries(Object.entries(this.channel.flags).map(([name, own]) => [name, new Set(own)]));
    this.words = this.channel.words.map((word, at) => {
      const entry = { word, text: this.channel.text[at], unit: Number(this.channel.punctuated[at]) };
      for (const label of notation.labels) entry[label] = this.flags[label]?.has(at) ?? false;
      return entry;
    });
    this.given = [...this.words];
    if (this.words.every(({ unit }) => !unit)) setOpening(this, 0, true); // it came without a written form
    for (let at = 0; at < this.length; at++) setUnit(this, at, Number(units[at]));
    this.original = [...this.words];
    this.corrected = new Set();
    for (const [at, word] of Object.entries(stored(this.id))) {
      this.set(at, word);
      this.corrected.add(Number(at));
    }
  }

  get length() {
    return this.words.length;
  }

  set(at, fields) {
    this.words[at] = { ...this.words[at], ...fields };
  }

  keep(at) {
    const isCorrected = !isSameWord(this.words[at], this.original[at]);
    if (isCorrected) this.corrected.add(at);
    else this.corrected.delete(at);
    store(this.id, at, isCorrected ? this.words[at] : undefined);
  }

  // The nearest word from `at` on, in steps of 1 or -1, that passes the test.
  nearest(at, step, test) {
    while (this.words[at] && !test(this.words[at])) at += step;
    return this.words[at] ? at : null;
  }

  // Each sentence's first word, and one past its last. A very long one is shown in parts, which keeps edits quick.
  spans(first = 0, stop = this.length) {
    const spans = [];
    for (let at = first + 1; at <= stop; at++) {
      if (at < stop && !this.words[at - 1].unit && at - first < LONGEST_SPAN) continue;
      spans.push([first, at]);
      first = at;
    }
    return spans;
  }

  probability(at) {
    const perMille = this.perMille?.[at] ?? null;
    return perMille === null ? null : perMille / 1000;
  }

  // "hit", "miss", "alarm", or "" where there is nothing to say.
  verdict(at) {
    const truth = this.channel.truth?.[at];
    const ends = this.words[at].unit !== NONE;
    if (truth === TRUTH.ends) return ends ? "hit" : "miss";
    return truth === TRUTH.goesOn && ends ? "alarm" : "";
  }

  // A word's start and end on the audio's clock, or null if the audio does not hold it.
  heard(at) {
    const { heard } = this.channel;
    const start = heard?.start[at] ?? null;
    if (start === null) return null;
    const end = heard.end[at] ?? Math.min(heard.start[at + 1] ?? Infinity, start + LONGEST_UNENDED_WORD);
    return [start, Math.max(start, end)];
  }

  pauseAfter(at) {
    const [end, next] = [this.channel.end[at], this.channel.start[at + 1] ?? null];
    return end === null || next === null ? 0 : Math.max(next - end, 0);
  }
}

function isSameWord(one, other) {
  return Object.keys(one).every((field) => one[field] === other[field]);
}
