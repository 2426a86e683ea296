// Drafts as the files that `prosody segment` writes. The tests hold these writers to its output.
const TSV_HEADER = ["recording", "channel", "start", "end", "word", "su_prob", "su", "text"];
const MDE_UNITS = ["", "/.", "/?", "/-", "/@"];
const MDE_ESCAPED = /[\\{}[\]*⊘]|\/(?=[-/.?~@&,])|<(?=\/?[ui]>)|:$|^;/g;

// Words that were typed in one's place share its time evenly.
function typedPieces(draft, row) {
  const [words, texts] = [row.word.split(" "), row.text.split(" ")];
  const isTimed = row.start !== null && row.end !== null;
  const time = (step) => (isTimed ? row.start + ((row.end - row.start) * step) / words.length : null);
  return words.map((word, step) => {
    const text = texts[step] ?? "";
    const piece = { ...row, word, text, start: step ? time(step) : row.start, attached: row.attached && !step };
    if (step === words.length - 1) return piece;
    const unit = unitOfMarks(text, isAbbreviation(text, draft.language));
    return { ...piece, end: time(step + 1), unit, probability: null, interruption: false, symbol: 0 };
  });
}

// A row for each word before `stop`, with all its columns.
function savedRows(draft, stop) {
  const { channel } = draft;
  return range(0, stop).flatMap((at) => {
    const [word, original] = [draft.words[at], draft.original[at]];
    if (!word.word) return [];
    const row = {
      ...Object.fromEntries(Object.entries(draft.flags).map(([name, own]) => [name, own.has(at)])),
      ...word,
      start: channel.start[at],
      end: channel.end[at],
      probability: draft.probability(at),
      speaker: channel.speakers?.[at] ?? "",
      attached: draft.attached.has(at),
      symbol: word.unit === original.unit ? (channel.mdeSymbols?.[at] ?? 0) : 0,
    };
    if (original.edit && !word.edit) row.interruption = false;
    return word.word === original.word ? [row] : typedPieces(draft, row);
  });
}

// Each writer takes a list of { channel, rows }.
function asText(parts) {
  const lines = ({ rows }) => {
    const pieces = rows.map((row) => (row.text && !row.attached ? " " : "") + row.text + (row.unit ? "\n" : ""));
    return pieces.join("").split("\n").filter(Boolean).map((line) => `${line.trim()}\n`).join("");
  };
  return parts.map(lines).join("\n");
}

function decimal(seconds) {
  return seconds === null ? "" : seconds.toFixed(6).replace(/0{1,4}$/, "");
}

function asTsv(parts) {
  const anyChannel = (test) => parts.some(({ channel }) => test(channel));
  const flags = new Set([...notation.labels, ...parts.flatMap(({ channel }) => Object.keys(channel.flags))]);
  const further = new Map();
  if (anyChannel((channel) => channel.speakers)) further.set("speaker", (row) => row.speaker);
  for (const name of flags) further.set(name, (row) => Number(row[name] ?? false));
  if (anyChannel((channel) => channel.namesSpacing)) further.set("attached", (row) => Number(row.attached));
  if (anyChannel((channel) => channel.audioChannel)) further.set("audio_channel", (_, channel) => channel.audioChannel);
  const cells = (row, channel) => [
    channel.recording,
    channel.name,
    decimal(row.start),
    decimal(row.end),
    row.word,
    row.probability?.toFixed(3) ?? "",
    UNIT_NAMES[row.unit],
    row.text,
    ...[...further.values()].map((cell) => cell(row, channel)),
  ];
  const table = parts.flatMap(({ channel, rows }) => rows.map((row) => cells(row, channel)));
  const line = (own) => `${own.map((cell) => String(cell).replace(/[\t\n\r]/g, " ")).join("\t")}\n`;
  return line([...TSV_HEADER, ...further.keys()]) + table.map(line).join("");
}

function mdeField(text) {
  return text.trim().split(/\s+/).join("_") || "_";
}

function mdeWord(row, before, after) {
  const { regions, symbols } = notation.mde;
  const isNewSpeaker = row.speaker && row.speaker !== before?.speaker;
  const turn = isNewSpeaker ? `${row.speaker.replace(/[^\p{L}\p{N}_-]/gu, "_")}:` : "";
  const opening = regions.filter(({ name }) => row[name] && !before?.[name]).map(({ opener }) => opener);
  const closing = regions.filter(({ name }) => row[name] && !after?.[name]).map(({ closer }) => closer).reverse();
  if (row.interruption && !(row.edit && !after?.edit)) closing.push("*");
  const word = mdeField(row.word).replace(MDE_ESCAPED, "\\$&");
  const tokens = [turn, ...opening, word, ...closing, symbols[row.symbol] || MDE_UNITS[row.unit]];
  return (!before || before.unit || turn ? "\n" : " ") + tokens.filter(Boolean).join(" ");
}

function asMde(parts) {
  const passage = ({ channel, rows }) => {
    const words = rows.map((row, at) => mdeWord(row, rows[at - 1], rows[at + 1]));
    return `;; recording ${mdeField(channel.recording)} ${mdeField(channel.name)}${words.join("")}\n`;
  };
  return parts.map(passage).join("");
}
