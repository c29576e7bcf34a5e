// One short connection to a table, for the lobby, which follows no feed.

import { feedUrl } from "../lib/address.js";
import { keepSession, token } from "../lib/sign-in.js";
import { RENEW } from "./renewal.js";

const PATIENCE_MS = 4000;

/** Gives the table's `state`, or null if none came. With `renews`, it renews the token too. */
export function greet(table, { renews = false } = {}) {
  return new Promise((resolve) => {
    const socket = new WebSocket(feedUrl(table));
    const send = (message) => socket.send(JSON.stringify(message));
    const timer = setTimeout(end, PATIENCE_MS);
    let state = null;

    function end() {
      clearTimeout(timer);
      socket.close();
      resolve(state);
    }

    socket.onopen = () => send({ type: "hello", token: token() });
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      const isOfSession = keepSession(message);
      if (message.type === "state") state = message;
      if (message === state && renews && state.session?.renewable) send(RENEW);
      else if (message === state || isOfSession) end();
    };
  });
}
