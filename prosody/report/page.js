"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const COLOURS = ["#1f63c6", "#b45309", "#14804a", "#8b5cf6", "#c0262d", "#667085"];
const VERDICTS = data.scored ? ["", "alarm", "miss", "hit"] : ["", ""];
const MARKS = { accent: "accent", nuclear: "nuclear accent", focus: "focus", phrase: "phrase end" };
const SVG_TAGS = new Set(["svg", "path", "rect", "text"]);
const BLOCK = 25; // sentences that are drawn together, when they come into view

// Strings become text nodes, so no word is ever read as markup.
function make(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function bytes(text) {
  const binary = atob(text), result = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) result[at] = binary.charCodeAt(at);
  return result;
}

function panel(title, content) {
  document.getElementById("panels").append(make("section", {}, make("h2", {}, title), make("div", {}, content)));
}

function table(header, rows) {
  const line = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  return make("table", {}, line("th", header), ...rows.map((row) => line("td", row)));
}

function scoreTable(title, scores) {
  const figures = ["nist", "ber", "precision", "recall", "f"];
  const rows = scores.map(([name, score]) => [name, String(score.words), ...figures.map((figure) => score[figure].toFixed(1))]);
  return table([title, "words", "NIST", "BER", "P", "R", "F"], rows);
}

function curves() {
  const x = (recall) => 40 + 240 * recall, y = (precision) => 250 - 240 * precision;
  const chart = make("svg", { width: 295, height: 285, role: "img", "aria-label": "Precision against recall" });
  for (const tick of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(
      make("path", { d: `M${x(tick)} ${y(0)}V${y(1)}M${x(0)} ${y(tick)}H${x(1)}`, stroke: "var(--line)" }),
      make("text", { x: x(tick), y: 264, "text-anchor": "middle" }, String(100 * tick)),
      make("text", { x: 35, y: y(tick) + 4, "text-anchor": "end" }, String(100 * tick)),
    );
  }
  chart.append(make("text", { x: 145, y: 280 }, "recall"), make("text", { transform: "translate(9 155) rotate(-90)" }, "precision"));
  data.curves.forEach(([name, points], number) => {
    const colour = COLOURS[number % COLOURS.length], d = "M" + points.map(([r, p]) => `${x(r)} ${y(p)}`).join("L");
    chart.append(
      make("path", { d, fill: "none", stroke: colour, "stroke-width": 1.6, class: "curve" }),
      make("text", { x: 48, y: 242 - 14 * number, style: `fill:${colour}` }, name),
    );
  });
  return chart;
}

function usageTable(title, shares) {
  const bar = (share) => make("div", { class: "share", style: `width:${Math.ceil(120 * share)}px` });
  return table([title, "%", ""], shares.map(([name, share]) => [name, (100 * share).toFixed(1), bar(share)]));
}

// A word's drawing reaches to the next word, or half a second into the pause.
function word(channel, at) {
  const times = channel.heard ?? channel; // on the audio's clock, which may have an offset
  const start = times.start[at], end = times.end[at] ?? start, height = channel.pitch ? 40 : 14;
  const stop = Math.max(end, Math.min(times.start[at + 1] ?? end, end + 0.5));
  const drawing = make("svg", { viewBox: "0 0 100 255", preserveAspectRatio: "none", height });
  if (channel.pitch && start !== null && stop > start) {
    const first = Math.max(Math.round(start * channel.rate), 0), last = Math.min(Math.round(stop * channel.rate), channel.pitch.length - 1);
    let energy = "M0 255", pitch = "";
    for (let frame = first; frame <= last && last > first; frame++) {
      const x = (100 * (frame - first)) / (last - first);
      energy += `L${x} ${255 - channel.energy[frame]}`;
      if (channel.pitch[frame]) pitch += `${frame > first && channel.pitch[frame - 1] ? "L" : "M"}${x} ${250 - 0.95 * channel.pitch[frame]}`;
    }
    drawing.append(
      make("path", { d: energy + "L100 255", fill: "var(--energy)" }),
      make("path", { d: pitch, fill: "none", stroke: "var(--pitch)", "stroke-width": 1.6, class: "contour" }),
    );
  }
  const probability = channel.probability[at] ?? 0;
  drawing.append(make("path", { d: `M100 255V${255 * (1 - probability)}`, stroke: "currentColor", "stroke-width": 8 }));
  const marks = Object.keys(MARKS).filter((mark) => channel.marks[mark]?.[at]);
  const width = channel.pitch && start !== null ? Math.min(110 * (stop - start), 300) : 0;
  const attributes = { class: ["word", VERDICTS[channel.verdict[at]], ...marks].join(" "), style: `min-width:${width}px`, title: `boundary probability ${probability.toFixed(2)}` };
  return make("div", attributes, make("span", {}, channel.text[at] || " "), drawing);
}

const player = document.body.appendChild(make("audio", {}));
let playing = null;

function stopPlaying() {
  player.pause();
  playing?.row.classList.remove("playing");
  playing = null;
}

function play(channel, row, start, end) {
  const again = playing?.row === row;
  stopPlaying();
  if (again) return;
  channel.url ??= URL.createObjectURL(new Blob([bytes(channel.audio)], { type: "audio/mpeg" }));
  if (player.src !== channel.url) player.src = channel.url;
  player.currentTime = Math.max(start - 0.05, 0);
  playing = { row, end: end + 0.2 };
  row.classList.add("playing");
  player.play().catch(() => {}); // a second click may interrupt the first
}
setInterval(() => playing && (player.currentTime >= playing.end || player.ended) && stopPlaying(), 30);

function timeSpan({ start, end }, first, stop) {
  const times = [...start.slice(first, stop), ...end.slice(first, stop)].filter((time) => time !== null);
  return times.length ? [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))] : null;
}

function sentence(channel, [first, stop]) {
  const said = timeSpan(channel, first, stop), heard = channel.heard && timeSpan(channel.heard, first, stop);
  const clock = said ? `${Math.floor(said[0] / 60)}:${String(Math.floor(said[0] % 60)).padStart(2, "0")} ` : "";
  const words = make("div", { class: "words" });
  for (let at = first; at < stop; at++) words.append(word(channel, at));
  const row = make("div", { class: "sentence" }, make("div", { class: "when" }, clock + (channel.speakers?.[first] ?? "")), words);
  if (heard) {
    row.setAttribute("role", "button");
    row.tabIndex = 0;
    row.onclick = () => play(channel, row, ...heard);
    row.onkeydown = (event) => event.key === "Enter" && row.click();
  }
  return row;
}

document.title = document.querySelector("h1").textContent = data.title;
document.getElementById("note").textContent = data.note;
if (data.models.length) panel("Models", scoreTable("model", data.models));
if (data.curves.length) panel("Precision and recall", curves());
if (data.speakers.length) panel("Speakers", scoreTable("speaker", data.speakers));
if (data.usage.length) panel("Feature usage in the trees", usageTable("feature", data.usage));
if (data.groups.length) panel("Usage by group", usageTable("group", data.groups));

const legend = [
  ...(data.scored ? [["hit", "hit"], ["miss", "miss"], ["alarm", "false alarm"]] : []),
  ["", "▮ boundary probability"],
  ...(data.channels.some((channel) => channel.audio) ? [["pitch", "∿ pitch"], ["energy", "◢ energy"], ["", "Click a sentence to hear it."]] : []),
  ...Object.entries(MARKS).filter(([mark]) => data.channels.some((channel) => channel.marks[mark])),
];
document.getElementById("legend").append(...legend.map(([style, label]) => make("span", { class: style }, label)));

const watcher = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && entry.target.fill()), { rootMargin: "1500px" });
data.channels.forEach((channel, number) => {
  if (channel.pitch) Object.assign(channel, { pitch: bytes(channel.pitch), energy: bytes(channel.energy) });
  const main = document.querySelector("main");
  main.append(make("h2", {}, channel.name + (channel.range ? `, pitch ${channel.range.join(" to ")} Hz` : "")));
  for (let first = 0; first < channel.sentences.length; first += BLOCK) {
    const block = main.appendChild(make("div", { class: "block" }));
    block.fill = () => block.firstChild || block.append(...channel.sentences.slice(first, first + BLOCK).map((span) => sentence(channel, span)));
    number || first ? watcher.observe(block) : block.fill();
  }
});
