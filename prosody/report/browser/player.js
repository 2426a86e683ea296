// Playing a sentence, or the words around a boundary.
const MARGIN = { before: 0.05, after: 0.2 }; // seconds, where no other word is in the way
const CONTEXT = { before: 6, after: 4, longestPause: 3 }; // words, and seconds
const LONGEST_WAIT = 0.25; // seconds between looks at the audio's clock
const player = document.querySelector("audio");
let playing = null; // { node, end, timer }

// When these words are heard, or null if none is.
function heardSpan(draft, first, stop) {
  if (!draft.channel.heard) return null;
  const times = range(first, stop).flatMap((at) => draft.heard(at) ?? []);
  if (!times.length) return null;
  const [start, end] = [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  const [previousEnd, nextStart] = [draft.heard(first - 1)?.[1] ?? 0, draft.heard(stop)?.[0] ?? Infinity];
  return [
    Math.min(start, Math.max(start - MARGIN.before, previousEnd)),
    Math.min(end + MARGIN.after, nextStart > start ? nextStart : end),
  ];
}

function stopPlaying() {
  player.pause();
  clearTimeout(playing?.timer);
  playing?.node.classList.remove("playing");
  playing = null;
}

// The audio's own `timeupdate` comes too seldom to stop between two words.
function stopAtEnd() {
  const left = playing.end - player.currentTime;
  if (left <= 0.005 || player.ended || player.error) stopPlaying();
  else playing.timer = setTimeout(stopAtEnd, 1000 * Math.min(left, LONGEST_WAIT));
}

function play({ draft, node }, span) {
  stopPlaying();
  if (!span) return say(`${cursorDescription()} · no audio here`);
  if (document.readyState === "loading") return say("The audio is still loading.");
  const number = draft.channel.sound;
  const mp3 = () => bytes(document.querySelectorAll("script.sound")[number].textContent);
  const url = (data.sounds[number].url ??= URL.createObjectURL(new Blob([mp3()], { type: "audio/mpeg" })));
  if (player.src !== url) player.src = url;
  const [start, end] = span.map((time) => time + data.sounds[number].delay);
  player.currentTime = start;
  playing = { node, end };
  node.classList.add("playing");
  player.play().catch((error) => {
    if (error.name === "AbortError") return; // it was stopped before it began
    stopPlaying();
    say(`This browser cannot play the audio: ${error.message}`);
  });
  stopAtEnd();
}

function toggleSentence(sentence) {
  if (playing?.node === sentence.node) stopPlaying();
  else play(sentence, heardSpan(sentence.draft, sentence.first, sentence.stop));
}

function playAroundCursor() {
  const { draft, at } = cursor;
  const goesOn = (own) => draft.pauseAfter(own) <= CONTEXT.longestPause;
  let [first, last] = [at, at];
  while (first > Math.max(at - CONTEXT.before + 1, 0) && goesOn(first - 1)) first--;
  while (last < Math.min(at + CONTEXT.after, draft.length - 1) && goesOn(last)) last++;
  const isBeyondAudio = draft.channel.start[at] !== null && !draft.heard(at);
  play(sentenceAt(cursor), isBeyondAudio ? null : heardSpan(draft, first, last + 1));
}

function toggleAroundCursor() {
  if (playing) stopPlaying();
  else playAroundCursor();
}
