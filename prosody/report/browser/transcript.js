// The sentences of the shown recordings, with their channels in time order. All their text is always in the page.
const BLOCK = 200; // words that are laid out and drawn together, when they come near the window
let sentences = []; // { recording, draft, first, stop, node }, from top to bottom

// For each word, the latest start so far. Sorting by it never reorders a channel's own words.
function latestStarts(channel) {
  let latest = 0;
  return channel.start.map((start) => (latest = Math.max(latest, start ?? 0)));
}

function inTimeOrder(one, other) {
  const time = ({ draft, first }) => (draft.latestStarts ??= latestStarts(draft.channel))[first];
  const channel = ({ draft, recording }) => recording.drafts.indexOf(draft);
  return time(one) - time(other) || channel(one) - channel(other) || one.first - other.first;
}

function sentencesOf(recording, draft, ...within) {
  return draft.spans(...within).map(([first, stop]) => {
    const sentence = { recording, draft, first, stop };
    sentence.node = sentenceNode(sentence);
    return sentence;
  });
}

function sentenceAt({ draft, at }) {
  return draft.nodes[at].closest(".sentence").sentence;
}

function recordingSection(recording, own) {
  const section = make("section", {}, recordingHeading(recording));
  let words = BLOCK;
  for (const { first, stop, node } of own) {
    if (words >= BLOCK) {
      drawWhenNear(section.appendChild(make("div", { class: "block" })));
      words = 0;
    }
    section.lastChild.append(node);
    words += stop - first;
  }
  return section;
}

function showTranscript(recordings) {
  forgetDrawings();
  const byRecording = recordings.map((recording) => {
    for (const draft of recording.drafts) draft.nodes = new Array(draft.length);
    return recording.drafts.flatMap((draft) => sentencesOf(recording, draft)).sort(inTimeOrder);
  });
  sentences = byRecording.flat();
  fill(main, recordings.map((recording, number) => recordingSection(recording, byRecording[number])));
}

// After a change to the words from `low` to `high`. The next sentence is made anew too, as it may have been joined.
function renewSentences(draft, low, high) {
  const stale = sentences.filter((own) => own.draft === draft && own.stop > low && own.first <= high + 1);
  const { recording } = stale[0];
  const fresh = sentencesOf(recording, draft, stale[0].first, stale.at(-1).stop);
  for (const sentence of fresh) {
    const before = sentences.findLastIndex((own) => own.recording === recording && inTimeOrder(own, sentence) <= 0);
    sentences[before].node.after(sentence.node);
    sentences.splice(before + 1, 0, sentence);
  }
  for (const { node } of stale) node.remove();
  sentences = sentences.filter(({ node }) => node.isConnected);
  drawIfNear(fresh);
}
