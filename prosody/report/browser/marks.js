// The punctuation and case of one written word.
const { notation } = data;
const UNIT_NAMES = notation.units;
const [NONE, STATEMENT, QUESTION, INCOMPLETE, BACKCHANNEL] = UNIT_NAMES.keys();
const TAG = /^(<[^<>]*>|\[[^[\]]*\])/; // as in [noise]
const INITIALISM = /^(\p{L}\.)+\p{L}$/u;
const TAKES_WIDE_MARKS = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]$/u;
const WIDE_MARKS = { ".": "。", "?": "？", ",": "，" };
const COMMAS = ",，、،";

function hasAny(text, characters) {
  return [...text].some((character) => characters.includes(character));
}

function splitMarks(text) {
  const tagLength = TAG.exec(text)?.[0].length ?? 0;
  let first = 0;
  let stop = text.length;
  while (stop > tagLength && (notation.marks + notation.closers).includes(text[stop - 1])) stop--;
  while (!tagLength && first < stop && notation.openers.includes(text[first])) first++;
  return { before: text.slice(0, first), bare: text.slice(first, stop), after: text.slice(stop) };
}

function tokenOf(text) {
  return splitMarks(text).bare.toLowerCase();
}

function isSpoken(text) {
  return /[\p{L}\p{N}]/u.test(text) && !TAG.test(text);
}

function isAbbreviation(text, language) {
  const token = tokenOf(text.split(" ").at(-1));
  return language.abbreviations.includes(token) || INITIALISM.test(token);
}

function hasOneDot(text) {
  return /^\.(?!\.)/.test(splitMarks(text).after);
}

// The unit that a word's marks end, where `ownsDot` says that a dot would be the word's own.
function unitOfMarks(text, ownsDot) {
  const { after } = splitMarks(text);
  if (hasAny(after, notation.questionMarks)) return QUESTION;
  if (hasAny(after, notation.stops)) return STATEMENT;
  const isFullStop = after.split(".").length === 2 && !hasAny(after, ",;:") && !(ownsDot && hasOneDot(text));
  return isFullStop ? STATEMENT : NONE;
}

// With `mark` in place of its marks. Quotes, brackets and its own dot stay.
function withMark(text, mark, ownsDot) {
  const { before, bare, after } = splitMarks(text);
  const dot = ownsDot && hasOneDot(text) ? "." : "";
  const closers = [...after].filter((character) => notation.closers.includes(character)).join("");
  const written = TAKES_WIDE_MARKS.test(bare) ? (WIDE_MARKS[mark] ?? "") : mark;
  return before + bare + dot + closers + (written === dot ? "" : written);
}

function hasComma(text) {
  return hasAny(splitMarks(text).after, COMMAS);
}

function hasCapital(text) {
  return /^[\p{Lu}\p{Lt}]/u.test(splitMarks(text).bare);
}

function withCapital(text, isCapital) {
  const { before, bare, after } = splitMarks(text);
  const [first = "", ...rest] = bare;
  return before + (isCapital ? first.toUpperCase() : first.toLowerCase()) + rest.join("") + after;
}
