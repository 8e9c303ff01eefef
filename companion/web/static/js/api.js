// Requests to the table, and the token that they carry.

import { recall, remember } from "./preferences.js";
import { said, t } from "./text.js";

export const DOUBLE_TAP_MS = 600;

const query = new URLSearchParams(location.search);
const offered = query.get("token");
if (offered !== null) {
  // Off the address bar, where it would be copied along with a link or seen on a television.
  history.replaceState(null, "", `/${location.hash}`);
  // Only the players' own token is told of the home network's links, so a stale or mistyped one is not remembered.
  const links = await fetch(`/api/links?${new URLSearchParams({ token: offered })}`).then(
    (response) => response.json(),
    () => ({}),
  );
  if (links.lan) remember("token", offered);
}
const token = query.get("watch") ?? query.get("seat") ?? recall("token") ?? offered;

/** An address with the token in it, for pictures, downloads and the socket, which can carry no header. */
export function address(path, parameters = {}) {
  const given = Object.entries({ ...parameters, token }).filter(([, value]) => value != null && value !== "");
  return given.length ? `/api${path}?${new URLSearchParams(given)}` : `/api${path}`;
}

export class Refusal extends Error {
  constructor({ error, detail, text }) {
    super(said(text) || t(`error.${error}`));
    this.code = error;
    this.detail = !text && error === "input" ? detail : "";
  }
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Refusal({ error: "offline" });
  });
  const answer = await response.json().catch(() => ({ error: "server" }));
  if (!response.ok || answer?.error) throw new Refusal(answer);
  return answer;
}

export const get = (path, parameters) => request(address(path, parameters));

/** What the table serves to anyone, with no token. */
export const shared = (path) => request(`/static/${path}`);

export const send = (path, body = {}, method = "POST") =>
  request(address(path), { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

let revision = null;
let latest = {};

/** Note the revision of the state that is on the screen. */
export const showing = (state) => (revision = state.revision);

/** Give the game an input, with the revision that was on the screen. A second tap on that screen does nothing more. */
export function tell(path, body = {}, method = "POST", seen = revision) {
  const headers = { "Content-Type": "application/json", ...(seen != null && { "If-Match": `"${seen}"` }) };
  const options = { method, headers, body: JSON.stringify(body) };
  const key = JSON.stringify([path, options]);
  if (latest.key === key) return latest.answer;
  const sent = (latest = { key, answer: request(address(path), options) });
  const forget = () => (sent.key = null);
  sent.answer.then(() => setTimeout(forget, DOUBLE_TAP_MS), forget);
  return sent.answer;
}
