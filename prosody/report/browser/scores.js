// The panels above the transcript. They score the systems as they came, without the user's corrections.
const FIGURE_NAMES = { nist: "NIST", ber: "BER", precision: "P", recall: "R", f: "F" };
const WITH_INTERVALS = ["nist", "f"];

function panel(id, title, content, remark = "") {
  const scrolled = make("div", { class: "scrolled" }, content);
  return make("section", { id }, make("h2", {}, title), scrolled, make("p", { class: "remark" }, remark));
}

function table(header, rows) {
  const head = make("thead", {}, make("tr", {}, ...header.map((name) => make("th", {}, name))));
  return make("table", {}, head, fill(make("tbody", {}), rows));
}

function tableRow(cells, attributes = {}) {
  return make("tr", attributes, ...cells.map((cell) => make("td", {}, cell)));
}

function scoreCells(score, intervals = {}) {
  const cell = (figure) => {
    const bounds = WITH_INTERVALS.includes(figure) ? intervals[figure] : null;
    if (!bounds) return score[figure].toFixed(1);
    const interval = make("span", { class: "interval" }, bounds.map((bound) => bound.toFixed(1)).join("–"));
    return make("span", {}, `${score[figure].toFixed(1)} `, interval);
  };
  return [score.words.toLocaleString("en"), ...Object.keys(FIGURE_NAMES).map(cell)];
}

function scoreTable(title, rows) {
  return table([title, "words", ...Object.values(FIGURE_NAMES)], rows);
}

function modelsPanel(systems) {
  const lowest = Math.min(...systems.map(({ figures }) => figures.overall.nist));
  const row = (system, number) => {
    const { overall, intervals } = system.figures;
    const button = make("button", { style: hueStyle(system), tabindex: -1 }, system.name);
    button.onclick = () => chooseSystem(number);
    const name = make("div", {}, button, make("div", { class: "origin" }, system.origin));
    const isBest = systems.length > 1 && overall.nist === lowest;
    const attributes = { class: isBest ? "best" : "", "aria-current": system === view.system };
    return tableRow([name, ...scoreCells(overall, intervals)], attributes);
  };
  const missing = view.system.figures.unrecognised.map(([recording, channel]) => `${recording} ${channel}`);
  const remarks = [
    systems.length > 1 && "★ Lowest NIST error.",
    "Ranges are 95% intervals. Corrections are not scored.",
    missing.length && `${view.system.name} has no words for ${missing.join(", ")}; those boundaries count as missed.`,
  ];
  const title = view.condition.name ? `Models on ${view.condition.name}` : "Models";
  return panel("models", title, scoreTable("model", systems.map(row)), remarks.filter(Boolean).join(" "));
}

function speakersPanel() {
  const { speakers, speakersByRecording } = view.system.figures;
  const { recordings, isWhole } = view;
  const scores = isWhole ? speakers : (new Map(speakersByRecording).get(recordings[0].name) ?? []);
  const rows = scores.map(([name, score]) => tableRow([name, ...scoreCells(score)]));
  const where = recordings.length === 1 ? recordings[0].name : "all recordings";
  const remark = `${counted(rows.length, "speaker")} in ${where}`;
  return panel("speakers", `Speakers, by ${systemTitle()}`, scoreTable("speaker", rows), remark);
}

function usagePanel(kind, title, shares) {
  const bar = (share) => make("div", { class: "share", style: `width:${Math.ceil(120 * share)}px` });
  const rows = shares.map(([name, share]) => tableRow([name, (100 * share).toFixed(1), bar(share)]));
  return panel(`${kind}-usage`, title, table([kind, "%", ""], rows));
}

function showUsage() {
  const { features, groups } = data.usage;
  byId("usage").hidden = !features.length;
  const panels = [usagePanel("feature", "By feature", features), usagePanel("group", "By group", groups)];
  fill(byId("usage").lastChild, panels);
}

function showScores() {
  const { systems } = view.condition;
  if (!view.system.figures) return;
  const curves = panel("curves", "Precision and recall", precisionRecallChart(systems));
  byId("panels").replaceChildren(modelsPanel(systems), curves, speakersPanel());
}
