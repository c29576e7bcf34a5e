// Who is playing and where, and the ways out: to the lobby, the cashier and the casino.

import { byId, redraw, setText } from "../lib/dom.js";
import { drawExit, exitOf, ownLink } from "../lib/links.js";
import { modeName } from "../lib/names.js";
import { session } from "../lib/sign-in.js";

export function drawSeat({ feed: { live }, account, casinoPage, rounds, hasOtherTables }) {
  const { player } = account;
  setText(byId("player"), account.shownName);
  const tableName = live?.info.name ?? "";
  setText(byId("table-name"), tableName);
  byId("table-name").style.setProperty("--length", tableName.length || 1);
  setText(byId("table-mode"), live ? modeName(live.info.mode) : "");
  byId("lobby-link").hidden = !hasOtherTables || rounds.status !== "playing";
  byId("lobby-link").setAttribute("href", ownLink("lobby"));
  const names = session().isAtCasino || casinoPage.isListening ? [player && "cashier", "home"] : [];
  const exits = names.map((name) => name && exitOf(name, live?.info, casinoPage)).filter(Boolean);
  redraw(byId("exits"), exits, () => exits.map((exit) => drawExit(exit, casinoPage)));
}
