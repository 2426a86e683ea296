// Start the page.
document.title = document.querySelector("h1").textContent = data.title;
byId("note").textContent = data.note;
showUsage();
show(stored(data.id).choice ?? {});
main.focus({ preventScroll: true });

document.addEventListener("keydown", onKey);
main.addEventListener("mousedown", onPress);
main.addEventListener("click", onClick);
main.addEventListener("dblclick", onDoubleClick);
retyped.addEventListener("keydown", onRetypingKey);
retyped.addEventListener("blur", () => document.hasFocus() && acceptRetyping());
byId("choices").addEventListener("change", showChosen);
byId("save").addEventListener("click", save);
byId("discard").addEventListener("click", discardCorrections);
addEventListener("beforeunload", (event) => isStorageFailing() && steps.done.length && event.preventDefault());
new ResizeObserver(drawNearBlocks).observe(main);
new ResizeObserver(leaveRoomForToolbar).observe(byId("toolbar"));
