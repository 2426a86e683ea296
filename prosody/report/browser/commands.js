// Everything that a key or a button does. A command with a `label` has a button, which shows its first key.
// `isOffered` says whether the shown transcript allows it, and `isOn` whether the cursor's word has what it sets.
// Keys work in the transcript, and those of a command that is `global` work anywhere.

function correcting(change) {
  return () => (cursor.draft.words[cursor.at].word ? correct(change) : say("This word is deleted. Retype it first."));
}

function unitCommand(label, key, unit) {
  const run = correcting((draft, at) => toggleUnit(draft, at, unit));
  return { label, keys: [key], run, isOn: (word) => word.unit === unit };
}

function labelCommand(label, key, name) {
  const run = correcting((draft) => toggleLabel(draft, selectedPlaces(), name));
  return { label, keys: [key], run, isOn: (word) => word[name] };
}

const hasAudio = () => view.drafts.some((draft) => draft.channel.heard);
const hasProbabilities = () => view.drafts.some((draft) => draft.perMille);
const hasReference = () => view.drafts.some((draft) => draft.channel.truth);

const COMMAND_GROUPS = {
  "Sentence end": [
    unitCommand("Statement", ".", STATEMENT),
    unitCommand("Question", "?", QUESTION),
    unitCommand("Incomplete", "-", INCOMPLETE),
    unitCommand("Backchannel", "B", BACKCHANNEL),
    { keys: ["Backspace"], run: correcting((draft, at) => setUnit(draft, at, NONE)) },
  ],
  Word: [
    { label: "Comma", keys: [","], run: correcting(toggleComma), isOn: ({ text }) => hasComma(text) },
    { label: "Capital", keys: ["C"], run: correcting(toggleCapital), isOn: ({ text }) => hasCapital(text) },
    labelCommand("Filler", "F", "filler"),
    labelCommand("Edit region", "E", "edit"),
    { label: "Retype", keys: ["R", "F2"], run: startRetyping },
    { keys: ["Delete"], run: correcting(deleteWord) },
  ],
  History: [
    { label: "Undo", keys: ["Ctrl+Z"], run: undo, global: true },
    { label: "Redo", keys: ["Ctrl+Y", "Ctrl+Shift+Z"], run: redo, global: true },
    { keys: ["Ctrl+S"], run: save, global: true },
  ],
  Review: [
    { label: "Next uncertain", keys: ["N"], run: () => stepThroughDoubts(1), isOffered: hasProbabilities },
    { label: "Back", keys: ["Shift+N"], run: () => stepThroughDoubts(-1), isOffered: hasProbabilities },
    { label: "Next error", keys: ["X"], run: () => stepThroughErrors(1), isOffered: hasReference },
    { label: "Back", keys: ["Shift+X"], run: () => stepThroughErrors(-1), isOffered: hasReference },
  ],
  Playback: [
    { label: "Hear the place", keys: ["Space"], run: toggleAroundCursor, isOffered: hasAudio },
    { label: "Hear the sentence", keys: ["Enter"], run: () => toggleSentence(sentenceAt(cursor)), isOffered: hasAudio },
    { label: "Stop", keys: ["Esc"], run: stopPlaying, isOffered: hasAudio, global: true },
  ],
  Cursor: [
    { keys: ["ArrowRight"], run: () => moveByWord(1) },
    { keys: ["ArrowLeft"], run: () => moveByWord(-1) },
    { keys: ["ArrowDown"], run: () => moveBySentence(1) },
    { keys: ["ArrowUp"], run: () => moveBySentence(-1) },
    { keys: ["Shift+ArrowRight"], run: () => extendSelection(1) },
    { keys: ["Shift+ArrowLeft"], run: () => extendSelection(-1) },
    { keys: ["Home"], run: () => moveCursor(sentences[0].draft, 0) },
    { keys: ["End"], run: () => moveCursor(sentences.at(-1).draft, sentences.at(-1).stop - 1) },
  ],
};
const COMMANDS = Object.values(COMMAND_GROUPS).flat();

function isOffered(command) {
  return view.drafts.length > 0 && (command.isOffered?.() ?? true);
}
