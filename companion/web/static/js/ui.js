// The page is one tree, drawn from the state. Strings always become text, so nothing that a user types can be markup.

import htm from "htm";
import { h, render } from "preact";
import { useState } from "preact/hooks";

export const html = htm.bind(h);

/** Draw the page again, after a change to something that is kept outside the tree. */
export let redraw = () => {};

/** @param {() => Drawn} draw */
export function mount(draw) {
  function Root() {
    const [, touch] = useState({});
    redraw = () => touch({});
    return draw();
  }
  render(h(Root, null), document.body);
}

/** @param {unknown[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** A file's address. A match saved as a single page carries its files in BUNDLE. @param {string} path */
export const located = (path) => (typeof BUNDLE === "undefined" ? path : BUNDLE[path]);

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** For an element's `ref`. @param {Element | null} element */
export const bringIntoView = (element) => element?.scrollIntoView({ block: "nearest" });
