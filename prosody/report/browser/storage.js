// What survives a reload. Each value has a key of its own, so two tabs do not overwrite each other's work.
const STORAGE_PREFIX = "prosody";

function readStorage() {
  const folders = new Map();
  try {
    for (const [key, value] of Object.entries(localStorage)) {
      const [prefix, folder, name] = key.split("/");
      if (prefix !== STORAGE_PREFIX) continue;
      if (!folders.has(folder)) folders.set(folder, {});
      folders.get(folder)[name] = JSON.parse(value);
    }
  } catch {
    byId("unstored").hidden = false;
  }
  return folders;
}

const storedFolders = readStorage();

function stored(folder) {
  if (!storedFolders.has(folder)) storedFolders.set(folder, {});
  return storedFolders.get(folder);
}

// Without a value, the key is removed.
function store(folder, name, value) {
  const key = [STORAGE_PREFIX, folder, name].join("/");
  stored(folder)[name] = value;
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    byId("unstored").hidden = false;
  }
}

function isStorageFailing() {
  return !byId("unstored").hidden;
}
