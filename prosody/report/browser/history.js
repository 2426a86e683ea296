// Making a correction count: it is stored, shown, and can be undone.
const steps = { done: [], undone: [] };

function publish(draft, places) {
  for (const at of places) draft.keep(at);
  renewSentences(draft, places[0], places.at(-1));
  showCorrectedCount();
}

// `change` is given the cursor's draft and place, and may set any words of that draft.
function correct(change) {
  const { draft, at } = cursor;
  const before = [...draft.words];
  change(draft, at);
  const isChanged = (own) => draft.words[own] !== before[own] && !isSameWord(draft.words[own], before[own]);
  const places = range(0, draft.length).filter(isChanged);
  if (!places.length) return;
  steps.done.push({ draft, at, places, words: places.map((own) => before[own]) });
  steps.undone = steps.undone.filter((step) => step.draft !== draft);
  publish(draft, places);
  showCursor();
}

// A step holds the words to put back, and then those that they replaced. Hidden transcripts are left alone.
function takeBack(from, to, verb) {
  const last = from.findLastIndex((step) => view.drafts.includes(step.draft));
  if (last < 0) return say(`There is nothing to ${verb}.`);
  const [{ draft, at, places, words }] = from.splice(last, 1);
  to.push({ draft, at, places, words: places.map((own) => draft.words[own]) });
  places.forEach((own, number) => draft.set(own, words[number]));
  publish(draft, places);
  moveCursor(draft, at);
}

function undo() {
  takeBack(steps.done, steps.undone, "undo");
}

function redo() {
  takeBack(steps.undone, steps.done, "redo");
}

function correctedCount() {
  return view.drafts.reduce((sum, draft) => sum + draft.corrected.size, 0);
}

function showCorrectedCount() {
  const count = correctedCount();
  byId("corrected").textContent = count ? `${counted(count, "word")} corrected` : "";
  byId("discard").hidden = !count;
}

function discardCorrections() {
  if (!confirm(`Discard your corrections to ${counted(correctedCount(), "word")}? This cannot be undone.`)) return;
  for (const draft of view.drafts) {
    draft.words = [...draft.original];
    for (const at of [...draft.corrected]) draft.keep(at);
  }
  for (const kind of ["done", "undone"]) steps[kind] = steps[kind].filter((step) => !view.drafts.includes(step.draft));
  showTranscript(view.recordings);
  showCorrectedCount();
  moveCursor(cursor.draft, cursor.at);
}
