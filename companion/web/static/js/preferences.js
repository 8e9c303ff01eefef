// What this browser remembers: language, seat, view, speech and the token. Private windows may refuse to store them.

const unsaved = new Map();

export function recall(name, fallback = null) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(`island.${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`island.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}
