// Line drawings for buttons, on a 24-unit square.

import { html } from "./ui.js";

/** @type {Table<string>} */
const PATHS = {
  accept: "M4 13l5 5L20 6",
  back: "M15 5l-7 7 7 7",
  book: "M12 7C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 2v13",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  close: "M6 6l12 12M18 6L6 18",
  die: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  forward: "M9 5l7 7-7 7",
  full: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  globe: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  hand: "M8 13V6a1.5 1.5 0 0 1 3 0v5-7a1.5 1.5 0 0 1 3 0v7-5a1.5 1.5 0 0 1 3 0v6-2a1.5 1.5 0 0 1 3 0v4c0 9-11 9-14 3l-2-4c1-2 3-1 4 1",
  left: "M5 4v5h5M5 9a8 8 0 1 1-1 5",
  light: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  menu: "M4 6h16M4 12h16M4 18h16",
  more: "M4 12h1M11.5 12h1M19 12h1",
  move: "M4 20V10a3 3 0 0 1 3-3h13M16 3l4 4-4 4",
  new: "M12 5v14M5 12h14",
  pause: "M8 5v14M16 5v14",
  phone: "M7 3h10v18H7zM11 18h2",
  play: "M7 4l13 8-13 8z",
  redo: "M16 4l5 5-5 5M21 9H9a5.5 5.5 0 0 0 0 11h5",
  right: "M19 4v5h-5M19 9a8 8 0 1 0 1 5",
  seat: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  settings: "M4 7h16M4 17h16M9 4v6M15 14v6",
  speech: "M4 9h4l5-4v14l-5-4H4zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  undo: "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-5",
};

/** @param {string} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
