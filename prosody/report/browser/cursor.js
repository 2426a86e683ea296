// The word that corrections apply to. With `anchor` elsewhere in its channel, the words between are selected.
const VERDICT_NAMES = { hit: "hit", miss: "miss", alarm: "false alarm" };
const cursor = { draft: null, at: 0, anchor: 0, nodes: [] };

function selectedPlaces() {
  return range(Math.min(cursor.at, cursor.anchor), Math.max(cursor.at, cursor.anchor) + 1);
}

function cursorDescription() {
  const { draft, at } = cursor;
  const word = draft.words[at];
  const probability = draft.probability(at);
  const facts = [
    !word.word && "deleted",
    word.unit && UNIT_NAMES[word.unit],
    ...notation.labels.filter((label) => word[label]),
    probability !== null && `boundary probability ${probability.toFixed(2)}`,
    VERDICT_NAMES[draft.verdict(at)],
  ];
  return [`“${word.text || draft.original[at].word}”`, ...facts].filter(Boolean).join(" · ");
}

function markCursor() {
  for (const node of cursor.nodes) node.classList.remove("selected", "cursor");
  cursor.nodes = selectedPlaces().map((at) => cursor.draft.nodes[at]);
  for (const node of cursor.nodes) node.classList.add("selected");
  cursor.draft.nodes[cursor.at].classList.add("cursor");
  say(cursorDescription());
  showPressedButtons();
}

function showCursor(block = "nearest") {
  markCursor();
  cursor.draft.nodes[cursor.at].scrollIntoView({ block });
}

function placeCursor(draft, at, anchor = at) {
  Object.assign(cursor, { draft, at, anchor });
  store(data.id, "cursor", { draft: draft.id, at });
}

function moveCursor(draft, at, anchor = at) {
  placeCursor(draft, at, anchor);
  showCursor();
}

function neighbouringSentence(step) {
  return sentences[sentences.indexOf(sentenceAt(cursor)) + step];
}

function moveByWord(step) {
  const { first, stop } = sentenceAt(cursor);
  const at = cursor.at + step;
  if (first <= at && at < stop) return moveCursor(cursor.draft, at);
  const next = neighbouringSentence(step);
  if (next) moveCursor(next.draft, step > 0 ? next.first : next.stop - 1);
}

// It lands on last words, where the sentence ends are.
function moveBySentence(step) {
  const own = sentenceAt(cursor);
  const next = step > 0 && cursor.at < own.stop - 1 ? own : neighbouringSentence(step);
  if (next) moveCursor(next.draft, next.stop - 1);
  else if (step < 0) moveCursor(own.draft, own.first);
}

function extendSelection(step) {
  const { draft, at, anchor } = cursor;
  if (draft.words[at + step]) moveCursor(draft, at + step, anchor);
}
