// The buttons above the transcript.

// Tab passes these by, since each has a key.
function commandButton(command) {
  command.button = make("button", { tabindex: -1 }, `${command.label} `, make("kbd", {}, command.keys[0]));
  command.button.onclick = () => {
    main.focus({ preventScroll: true });
    takeSelection();
    command.run();
  };
  return command.button;
}

function showToolbar() {
  const groups = Object.entries(COMMAND_GROUPS).map(([name, commands]) => {
    const buttons = commands.filter((command) => command.label && isOffered(command)).map(commandButton);
    return make("div", { role: "group", "aria-label": name }, ...buttons);
  });
  fill(byId("commands"), groups.filter((group) => group.children.length));
  byId("toolbar").hidden = !view.drafts.length;
}

function showPressedButtons() {
  const word = cursor.draft.words[cursor.at];
  for (const { button, isOn } of COMMANDS) if (isOn) button.setAttribute("aria-pressed", isOn(word));
}

// So that the cursor is never scrolled to a place behind it.
function leaveRoomForToolbar() {
  document.documentElement.style.scrollPaddingTop = `${byId("toolbar").offsetHeight}px`;
}
