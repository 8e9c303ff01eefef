// What this browser remembers, such as its language, its sounds and the token. A private window may refuse to store it.

import { redraw } from "./ui.js";

const unsaved = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`island.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`island.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
  redraw();
}
