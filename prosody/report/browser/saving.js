// Handing the corrected transcript to the browser as a download.
const WRITERS = { tsv: asTsv, txt: asText, mde: asMde };

// How many words of each draft are saved: all, or those as far as the cursor's sentence.
function savedLengths() {
  const last = byId("extent").value === "cursor" ? sentences.indexOf(sentenceAt(cursor)) : sentences.length - 1;
  return new Map(sentences.slice(0, last + 1).map(({ draft, stop }) => [draft, stop]));
}

function save() {
  acceptRetyping();
  const lengths = savedLengths();
  const parts = view.drafts
    .map((draft) => ({ channel: draft.channel, rows: savedRows(draft, lengths.get(draft) ?? 0) }))
    .filter(({ rows }) => rows.length);
  const format = byId("format").value;
  const name = `${view.recordings.length === 1 ? `${view.recordings[0].name}.` : ""}corrected.${format}`;
  const link = make("a", { download: name, href: URL.createObjectURL(new Blob([WRITERS[format](parts)])) });
  link.click();
  URL.revokeObjectURL(link.href);
  say(`${counted(parts.reduce((sum, { rows }) => sum + rows.length, 0), "word")} went to the download ${name}.`);
}
