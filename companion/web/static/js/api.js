// Requests to the table, and the token that they carry.

import { recall, remember } from "./preferences.js";
import { said, t } from "./text.js";

export const DOUBLE_TAP_MS = 500; // the usual setting of phones and computers; controls.css has it too

const query = new URLSearchParams(location.search);
const offered = query.get("token");
if (offered !== null) {
  // Off the address bar, where it would be copied along with a link or seen on a television.
  history.replaceState(null, "", location.pathname + location.hash);
  // Only the players' own token is told of the home network's links, so a stale or mistyped one is not remembered.
  const links = await fetch(`/api/links?${query}`).then(
    (response) => response.json(),
    () => ({}),
  );
  if (links.lan) remember("token", offered);
}
const token = query.get("watch") ?? query.get("seat") ?? recall("token") ?? offered;

/** A route's address, with the token in it, since pictures and the socket can carry no header. */
export function address(/** @type {string} */ path, parameters = {}) {
  const open = path.startsWith("/static/");
  const given = Object.entries({ ...parameters, token: !open && token }).filter(([, value]) => value);
  return `${open ? "" : "/api"}${path}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

export class Refusal extends Error {
  /** @param {{error: string, detail?: string, text?: Said}} answer */
  constructor({ error, detail, text }) {
    super(said(text) || t(`error.${error}`));
    this.code = error;
    this.detail = !text && error === "input" ? detail : "";
  }
}

/** @param {string} url @param {RequestInit} [options] */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Refusal({ error: "offline" })));
  const answer = await response.json().catch(() => ({ error: "server" }));
  if (!response.ok || answer?.error) throw new Refusal(answer);
  return answer;
}

/** @param {string} path */
export const get = (path, parameters = {}) => request(address(path, parameters));

/** Make a change that does not depend on how far the game has got. @param {string} path */
export const send = (path, body = {}, method = "POST", headers = {}) =>
  request(address(path), {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });

/** @type {number | null} */
let revision = null;
let latest = { key: "", answer: Promise.resolve() };

/** Note the revision of the state that is on the screen. @param {State} state */
export function showing(state) {
  revision = state.revision;
}

/** Give the game an input, with the revision that was on the screen. A second tap on that screen does nothing more. */
export function tell(/** @type {string} */ path, body = {}, method = "POST") {
  const key = JSON.stringify([path, body, method, revision]);
  if (latest.key === key) return latest.answer;
  const sent = { key, answer: send(path, body, method, revision === null ? {} : { "If-Match": `"${revision}"` }) };
  const forget = () => Object.assign(sent, { key: "" });
  sent.answer.then(() => setTimeout(forget, DOUBLE_TAP_MS), forget);
  latest = sent;
  return sent.answer;
}

/** @param {string} action a line of game text */
export const enter = (action) => tell("/action", { action });
