// The field that opens over a word.
const retyped = byId("retyped");

function startRetyping() {
  const { draft, at } = cursor;
  moveCursor(draft, at);
  const word = draft.words[at];
  const rect = draft.nodes[at].getBoundingClientRect();
  retyped.value = word.word ? word.text : draft.original[at].text;
  retyped.hidden = false;
  const left = Math.min(rect.left - 4, main.getBoundingClientRect().right - retyped.offsetWidth);
  Object.assign(retyped.style, { left: `${left + scrollX}px`, top: `${rect.top + scrollY - 4}px` });
  retyped.focus();
  const { before, bare } = splitMarks(retyped.value);
  retyped.setSelectionRange(before.length, before.length + bare.length); // so typing leaves the marks
  say("Enter accepts, and Esc cancels. An empty field deletes the word.");
}

function closeRetyping() {
  retyped.hidden = true;
  main.focus({ preventScroll: true });
  markCursor();
}

function acceptRetyping() {
  if (retyped.hidden) return;
  closeRetyping();
  correct((draft, at) => retype(draft, at, retyped.value));
}

function onRetypingKey(event) {
  if (event.isComposing) return;
  if (event.key === "Enter") acceptRetyping();
  if (event.key === "Escape") closeRetyping();
}
