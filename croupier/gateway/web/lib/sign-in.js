// The player's token, and what the gateway last said of their session.

import { tokenInAddress } from "./address.js";
import { keepInHistory, thisTab } from "./storage.js";

let current = { token: thisTab.get("token") || null, session: thisTab.get("session") ?? {} };

export const token = () => current.token;

/** It is kept so that a player whose token has expired can still be shown the way back. */
export const session = () => current.session;

function keepSignIn(news) {
  current = { ...current, ...news };
  thisTab.set("token", current.token);
  thisTab.set("session", current.session);
}

/** Takes what a message of the feed says of the session. Returns whether it said anything. */
export function keepSession(message) {
  const { type, code, player, expires_at, renewable } = message;
  if (type === "state" && message.session) {
    const isAtCasino = player ? Boolean(player.casino) : session().isAtCasino;
    keepSignIn({ session: { ...message.session, isAtCasino } });
  } else if (type === "session") {
    keepSignIn({ token: message.token, session: { ...session(), expires_at, renewable } });
  } else if (code === "session_over") keepSignIn({ session: { ...session(), renewable: false } });
  else return false;
  return true;
}

/** Moves the token out of the address bar, into this tab's own storage. */
export function takeToken() {
  const given = tokenInAddress()?.trim();
  if (given === undefined) return;
  if (given !== current.token) keepSignIn({ token: given || null, session: {} });
  keepInHistory(location.pathname + location.search);
}

/** A new link opened in the same tab changes only the fragment, and may be another player's. */
export function reloadOnNewToken() {
  addEventListener("hashchange", () => {
    if (tokenInAddress() === null) return;
    takeToken();
    location.reload();
  });
}
