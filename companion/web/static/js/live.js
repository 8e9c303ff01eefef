// The socket. Every message is the whole state, so a page that reconnects needs no catching up.

import { address, get } from "./api.js";

const RETRY_MS = [100, 500, 1000, 2000];
const SILENCE_MS = 12000; // the server speaks at least every five seconds

/** It counts up with each new connection, which may be to a table that has been restarted. */
export let connection = 0;

/**
 * Gives a function that connects afresh. `path` gives the socket's address each time, or none to stay away.
 * @template Message
 * @param {(message: Message) => void} onState @param {() => void} onLost @param {() => void} onLocked
 */
export function follow(onState, onLost, onLocked, path = () => address("/live"), silence = SILENCE_MS) {
  /** @type {WebSocket | undefined} */
  let socket;
  let [timer, failures] = [0, 0];

  /** @param {number} milliseconds @param {() => void} action */
  function after(milliseconds, action) {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  }

  function drop() {
    if (socket) socket.onclose = socket.onmessage = null;
    socket?.close();
  }

  function connect() {
    drop();
    if (!path()) return clearTimeout(timer);
    socket = new WebSocket(`ws://${location.host}${path()}`);
    socket.onopen = () => connection++;
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      failures = 0;
      after(silence, lost);
      if (data !== "{}") onState(JSON.parse(data));
    };
    after(SILENCE_MS, lost);
  }

  async function lost() {
    drop();
    onLost();
    after(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)], connect);
    // A browser hides why a socket was refused, so ask.
    if (failures > 1 && (await get("/state").catch((error) => error)).code === "token") {
      clearTimeout(timer);
      onLocked();
    }
  }

  // A phone that wakes may hold a socket that died in its sleep.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  addEventListener("online", connect);
  connect();
  return connect;
}
