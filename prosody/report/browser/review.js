// Stepping through the least certain boundaries, or through the errors.
const SURE = 0.02; // a probability so near 0 or 1 is not worth a visit

function logOdds(probability) {
  return Math.log(probability / (1 - probability));
}

// The nearest to the threshold come first.
function doubtfulPlaces() {
  const threshold = logOdds(view.system.threshold ?? 0.5);
  const places = [];
  for (const draft of view.drafts) {
    for (let at = 0; at < draft.length - 1; at++) {
      const probability = draft.probability(at) ?? 0;
      if (probability <= SURE || probability >= 1 - SURE) continue;
      places.push({ draft, at, distance: Math.abs(logOdds(probability) - threshold) });
    }
  }
  return places.sort((one, other) => one.distance - other.distance);
}

function visit({ draft, at }, name, number, count) {
  placeCursor(draft, at);
  showCursor("center");
  if (draft.channel.heard) playAroundCursor();
  else stopPlaying();
  say(`${name} ${number + 1} of ${count}: ${byId("status").textContent}`);
}

function stepThroughDoubts(step) {
  const doubts = (view.doubts ??= doubtfulPlaces());
  const number = (stored(data.id)[`doubt ${view.key}`] ?? -1) + step;
  if (!doubts[number]) return say(`There is no ${step > 0 ? "further" : "earlier"} uncertain boundary.`);
  store(data.id, `doubt ${view.key}`, number);
  visit(doubts[number], "Uncertain boundary", number, doubts.length);
}

// From the cursor on, in reading order. An error that has been corrected is none.
function stepThroughErrors(step) {
  const errors = [];
  let next;
  for (const { draft, first, stop } of sentences) {
    for (let at = first; at < stop; at++) {
      const isError = ["miss", "alarm"].includes(draft.verdict(at));
      if (draft === cursor.draft && at === cursor.at) next = errors.length + (step > 0 ? Number(isError) : -1);
      if (isError) errors.push({ draft, at });
    }
  }
  if (!errors.length) return say("There are no errors.");
  const number = (next + errors.length) % errors.length;
  visit(errors[number], "Error", number, errors.length);
}
