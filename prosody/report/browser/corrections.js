// What each correction does to a draft's words. Marks and capitals follow the sentence ends.

// As in "Mr.", or in "J." where the input ended no sentence.
function ownsDot(draft, at) {
  const { text } = draft.words[at];
  const given = draft.given[at];
  const isInnerDot = !given.unit && hasOneDot(given.text) && tokenOf(given.text) === tokenOf(text);
  return isAbbreviation(text, draft.language) || (isInnerDot && given.word.includes("."));
}

// For each token, how much more often it has a capital than none inside a sentence.
function capitalVotes(words) {
  const votes = new Map();
  let opens = true;
  for (const { text, unit } of words) {
    const token = tokenOf(text);
    if (!opens) votes.set(token, (votes.get(token) ?? 0) + (hasCapital(text) ? 1 : -1));
    opens = unit !== NONE || (opens && !isSpoken(text));
  }
  return votes;
}

function alwaysHasCapital(draft, text) {
  const { bare } = splitMarks(text);
  draft.capitalVotes ??= capitalVotes(draft.given);
  const hasInnerCapital = /.\p{Lu}/u.test(bare);
  const isFixed = draft.language.spellings.includes(bare.replace("’", "'"));
  return hasInnerCapital || isFixed || draft.capitalVotes.get(tokenOf(text)) > 0;
}

function setOpening(draft, from, opens) {
  const at = draft.nearest(from, 1, ({ text }) => isSpoken(text));
  if (at === null) return;
  const { text } = draft.words[at];
  if (!alwaysHasCapital(draft, text)) draft.set(at, { text: withCapital(text, opens) });
}

// A word without a written form, such as the rest of a number, has its mark on the word before it.
function setMark(draft, from, mark) {
  const at = draft.nearest(from, -1, ({ text, unit }) => text || unit);
  if (at === null || !draft.words[at].text || (at < from && draft.words[at].unit)) return;
  draft.set(at, { text: withMark(draft.words[at].text, mark, ownsDot(draft, at)) });
}

function setUnit(draft, at, unit) {
  const { unit: before, text } = draft.words[at];
  if (unit === before) return;
  const written = unit === NONE || unit === QUESTION ? unit : STATEMENT;
  draft.set(at, { unit: NONE });
  if (!unit || unitOfMarks(text, false) !== written) setMark(draft, at, ["", ".", "?"][written]);
  draft.set(at, { unit });
  if (!unit || !before) setOpening(draft, at + 1, unit !== NONE);
}

function toggleUnit(draft, at, unit) {
  setUnit(draft, at, draft.words[at].unit === unit ? NONE : unit);
}

function toggleComma(draft, at) {
  const mark = hasComma(draft.words[at].text) ? "" : ",";
  setUnit(draft, at, NONE);
  setMark(draft, at, mark);
}

function toggleCapital(draft, at) {
  const { text } = draft.words[at];
  draft.set(at, { text: withCapital(text, !hasCapital(text)) });
}

function toggleLabel(draft, places, label) {
  const isOn = !places.every((at) => draft.words[at][label]);
  for (const at of places) draft.set(at, { [label]: isOn });
}

// Its sentence end goes to the word before it, and its capital to the word after it.
function deleteWord(draft, at) {
  const { unit } = draft.words[at];
  const before = draft.nearest(at - 1, -1, ({ word }) => word);
  const opened = before === null || draft.words[before].unit !== NONE;
  draft.set(at, { word: "", text: "", unit: NONE });
  if (opened) setOpening(draft, at + 1, true);
  else if (unit) setUnit(draft, before, unit);
}

// The typed words as the recogniser would have written them.
function spokenForm(draft, text) {
  const words = text.split(" ").map((piece) => splitMarks(piece).bare || piece);
  const isCased = draft.channel.words.some((word) => word !== word.toLowerCase());
  return isCased ? words.join(" ") : words.join(" ").toLowerCase();
}

// New marks at its end set the unit. Several words may be typed, and none deletes it.
function retype(draft, at, typed) {
  const text = typed.trim().split(/\s+/).join(" ");
  const before = draft.words[at];
  const original = draft.original[at];
  if (text === before.text) return;
  if (!text) return deleteWord(draft, at);
  draft.set(at, { text, word: tokenOf(text) === tokenOf(original.text) ? original.word : spokenForm(draft, text) });
  const hasOwnDot = ownsDot(draft, at);
  const keepsMarks = splitMarks(text).after === splitMarks(before.text).after && (before.unit || hasOwnDot);
  const unit = keepsMarks ? before.unit : unitOfMarks(text, hasOwnDot);
  draft.set(at, { unit });
  if (!unit !== !before.unit) setOpening(draft, at + 1, unit !== NONE);
}
