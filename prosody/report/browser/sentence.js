// One sentence as elements: when and by whom it was said, and its words.
const EVENT_MARKS = { accent: "accent", nuclear: "nuclear accent", focus: "focus", phrase: "phrase end" };
const PIXELS_PER_PAUSE_SECOND = 50;
const SHOWN_PAUSE = { shortest: 0.06, longest: 1 }; // seconds

function clockTime(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(rest)}`;
}

function shownPause(draft, at) {
  const pause = draft.pauseAfter(at);
  return pause < SHOWN_PAUSE.shortest ? 0 : Math.min(pause, SHOWN_PAUSE.longest);
}

function wordNode(draft, at) {
  const word = draft.words[at];
  const classes = ["word", draft.verdict(at), draft.corrected.has(at) && "corrected", !word.word && "deleted"];
  for (const label of notation.labels) if (word[label]) classes.push(label);
  for (const mark in EVENT_MARKS) if (draft.flags[mark]?.has(at)) classes.push(mark);
  const node = document.createElement("span");
  node.className = classes.filter(Boolean).join(" ");
  node.textContent = word.text;
  node.at = at;
  if (!word.text) node.dataset.unwritten = draft.original[at].word;
  const pause = shownPause(draft, at);
  if (pause) node.style.setProperty("--pause", `${Math.round(PIXELS_PER_PAUSE_SECOND * pause)}px`);
  return node;
}

function whenAndWho({ draft, first, stop, recording }) {
  const { start, speakers, name } = draft.channel;
  const time = start.slice(first, stop).find((own) => own !== null);
  const who = [...new Set(speakers?.slice(first, stop))].filter(Boolean).join(", ");
  const channel = recording.drafts.length > 1 ? `channel\u00a0${name}` : "";
  return [time === undefined ? "" : clockTime(Math.max(time, 0)), who || channel].join(" ").trim();
}

// `draft.nodes` gets the element of each word.
function sentenceNode(sentence) {
  const { draft, first, stop } = sentence;
  const text = make("p", { dir: "auto" });
  for (let at = first; at < stop; at++) {
    if (at > first && !draft.attached.has(at)) text.append(" ");
    draft.nodes[at] = text.appendChild(wordNode(draft, at));
  }
  const { unit } = draft.words[stop - 1];
  if (unit === INCOMPLETE || unit === BACKCHANNEL) text.dataset.type = UNIT_NAMES[unit];
  const strip = draft.channel.heard ? "contours" : draft.perMille ? "bars" : "plain";
  const when = make("div", { class: "when" }, whenAndWho(sentence));
  const node = make("div", { class: `sentence ${strip}` }, when, make("div", { class: "words" }, text));
  if (heardSpan(draft, first, stop)) node.classList.add("audible");
  node.sentence = sentence;
  return node;
}
