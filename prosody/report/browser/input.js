// From keys and clicks to commands. A key that is no command is left to the browser.
const KEY_NAMES = { " ": "Space", Escape: "Esc" };

// Shift is not named with a mark, as keyboards differ in which marks need it.
function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isMark = /^[^\p{L} ]$/u.test(key);
  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const modifiers = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && !isMark && "Shift"];
  return [...modifiers.filter(Boolean), name].join("+");
}

function onKey(event) {
  const name = keyName(event);
  const command = COMMANDS.find(({ keys }) => keys.includes(name));
  if (!command || !isOffered(command)) return;
  const applies = event.target === retyped ? command.run === save : command.global || event.target === main;
  if (!applies) return;
  event.preventDefault();
  takeSelection();
  command.run();
}

// The word in which a selection begins or ends, or else the one beside that space.
function placeOf(node, side) {
  const word = node.parentElement?.closest(".word") ?? node[side];
  const sentence = word?.closest?.(".sentence")?.sentence;
  return sentence && word.at !== undefined ? { draft: sentence.draft, at: word.at } : null;
}

// Words that were dragged over, or found by the browser's search, get the cursor.
function takeSelection() {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const { startContainer, endContainer } = selection.getRangeAt(0);
  const [first, last] = [placeOf(startContainer, "nextSibling"), placeOf(endContainer, "previousSibling")];
  if (first && first.draft === last?.draft) placeCursor(last.draft, last.at, first.at);
  selection.removeAllRanges();
  markCursor();
}

// This does not wait for the click, which is lost if a retyped word moves the text from under the pointer.
function onPress({ target }) {
  if (target.at === undefined) return;
  const { draft } = target.closest(".sentence").sentence;
  acceptRetyping();
  placeCursor(draft, target.at);
  markCursor();
}

function onClick({ target }) {
  const sentence = target.closest(".sentence")?.sentence;
  if (!sentence || !getSelection().isCollapsed) return;
  if (target.matches(".gap")) correcting((draft, at) => setUnit(draft, at, draft.words[at].unit ? NONE : STATEMENT))();
  else if (!target.matches(".word") && sentence.node.matches(".audible")) toggleSentence(sentence);
}

function onDoubleClick({ target }) {
  if (target.matches(".word")) startRetyping();
}
