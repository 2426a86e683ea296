// The words around the transcript: whose it is, what its signs mean, and what is missing from it.
const SILENCE_REASONS = {
  untimed: "no word times, so nothing can be played",
  noAudio: "no audio was given",
  leftOut: `its audio is left out, as this page holds ${counted(data.audioHours, "hour")} at most`,
};

function audioRemark({ channel }) {
  if (channel.silent) return SILENCE_REASONS[channel.silent];
  const unheard = channel.start.filter((start, at) => start !== null && channel.heard.start[at] === null).length;
  const pitch = `pitch ${data.sounds[channel.sound].range.join(" to ")} Hz`;
  return unheard ? `${pitch}; the audio does not hold ${counted(unheard, "word")}` : pitch;
}

function recordingHeading({ name, drafts }) {
  const remarks = drafts.map(audioRemark);
  const byChannel = remarks.map((remark, number) => `channel ${drafts[number].channel.name}: ${remark}`);
  const remark = new Set(remarks).size === 1 ? remarks[0] : byChannel.join(" · ");
  return make("h3", {}, `${name} `, make("span", { class: "remark" }, remark));
}

function scaleLegend() {
  const { threshold } = view.system;
  const label = (text, y) => make("text", { x: 0, y }, text);
  const bar = probabilityBar(0.8, "", { right: 16, top: 2, height: 22 });
  const scale = make("svg", { width: 19, height: 26, "aria-hidden": true }, label("1", 9), label("0", 25), bar);
  const tick = threshold === null ? "" : `; the tick is the threshold, ${threshold.toFixed(2)}`;
  return make("span", { class: "drawn" }, scale, `boundary probability${tick}`);
}

function showCaptions() {
  const { name, origin } = view.system;
  fill(byId("whose"), [`Transcript of ${systemTitle()} `, make("span", { class: "remark" }, origin)]);
  const events = Object.entries(EVENT_MARKS).filter(([mark]) => view.drafts.some((draft) => draft.flags[mark]));
  const signs = [
    ...(hasReference() ? Object.entries(VERDICT_NAMES) : []),
    ...(hasAudio() ? [["pitch drawn", "∿ pitch"], ["energy drawn", "◢ energy"]] : []),
    ...events,
    ["filler", "filler"],
    ["edit", "edit region"],
    ["corrected", "corrected"],
  ];
  const hint = `Click a word, or use the arrow keys; Shift selects.${hasAudio() ? " Click a time to hear it." : ""}`;
  const legend = [
    ...signs.map(([style, label]) => make("span", { class: style }, label)),
    ...(hasProbabilities() ? [scaleLegend()] : []),
    make("span", { class: "remark hint" }, hint),
  ];
  fill(byId("legend"), view.drafts.length ? legend : [`${name} has no words.`]);
}
