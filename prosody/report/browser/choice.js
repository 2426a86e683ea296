// Which condition, system and recording are shown.
const ALL_RECORDINGS = -1;
const MOST_WORDS_AT_FIRST = 50000; // with more, the page opens on one recording
let view; // { condition, system, recordings, drafts, isWhole, key }, and review.js adds `doubts`

function systemTitle() {
  return [view.system.name, view.condition.name].filter(Boolean).join(" on ");
}

// Fills a menu, and returns the number of the item with the first of the `wanted` names that it has.
function offer(id, items, wanted) {
  const menu = fill(byId(id), items.map(({ name }, value) => make("option", { value }, name)));
  menu.parentNode.hidden = items.length < 2;
  const found = wanted.map((name) => items.findIndex((item) => item.name === name)).find((number) => number >= 0);
  return (menu.value = found ?? 0);
}

function wordCount(recordings) {
  return recordings.flatMap(({ decisions }) => decisions).reduce((sum, { units }) => sum + units.length, 0);
}

// `wanted` is a recording's name, null for all, or undefined to leave the choice open.
function offerRecordings(recordings, wanted) {
  const number = offer("recording", recordings, [wanted]);
  byId("recording").prepend(make("option", { value: ALL_RECORDINGS }, `all ${recordings.length}`));
  const isNamed = recordings[number]?.name === wanted && recordings.length > 1;
  const isSmall = recordings.length < 2 || wordCount(recordings) <= MOST_WORDS_AT_FIRST;
  const isWhole = !isNamed && (wanted === null || isSmall);
  return (byId("recording").value = isWhole ? ALL_RECORDINGS : number);
}

// The cursor stays where it was in this transcript, or goes to the same moment in another.
function restoreCursor() {
  const last = stored(data.id).cursor;
  const same = view.drafts.find((draft) => draft.id === last?.draft);
  const old = cursor.draft?.channel;
  const twin = view.drafts.find(({ channel }) => channel.recording === old?.recording && channel.name === old?.name);
  if (same) placeCursor(same, last.at);
  else if (twin) placeCursor(twin, Math.max(twin.channel.start.findIndex((start) => start >= old.start[last.at]), 0));
  else placeCursor(sentences[0].draft, 0);
  markCursor();
}

// `wanted` has names, so a choice carries over to another condition that has the same.
function show(wanted) {
  stopPlaying();
  const conditionNumber = offer("condition", data.conditions, [wanted.condition]);
  const condition = data.conditions[conditionNumber];
  const systemNumber = offer("system", condition.systems, [wanted.system, condition.firstShown]);
  const system = condition.systems[systemNumber];
  const recordingNumber = offerRecordings(system.recordings, wanted.recording);
  const isWhole = recordingNumber === ALL_RECORDINGS;
  const recordings = isWhole ? system.recordings : [system.recordings[recordingNumber]];
  for (const own of recordings) own.drafts ??= own.decisions.map((_, number) => new Draft(own, number));
  const key = [conditionNumber, systemNumber, recordingNumber].join(" ");
  view = { condition, system, recordings, drafts: recordings.flatMap(({ drafts }) => drafts), isWhole, key };
  showScores();
  showCaptions();
  showToolbar();
  showTranscript(recordings);
  showCorrectedCount();
  if (sentences.length) restoreCursor();
}

function showChosen() {
  const wanted = {
    condition: data.conditions[byId("condition").value].name,
    system: view.condition.systems[byId("system").value].name,
    recording: view.system.recordings[byId("recording").value]?.name ?? null,
  };
  store(data.id, "choice", wanted);
  show(wanted);
}

function chooseSystem(number) {
  byId("system").value = number;
  showChosen();
  main.focus({ preventScroll: true });
}
