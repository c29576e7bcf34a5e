// The lobby: this gateway's tables, to choose among by kind, limits and recent results,
// and what the player has at each.

import { drawHoldings, holdingsIn } from "./draw/holdings.js";
import { drawBeads } from "./draw/results.js";
import { CasinoPage } from "./lib/casino-page.js";
import { byId, h, redraw } from "./lib/dom.js";
import { limitsOf, number, useCurrency } from "./lib/format.js";
import { msg, offerOtherLanguages, settleLanguage, t } from "./lib/language.js";
import { drawExit, exitOf, ownLink } from "./lib/links.js";
import { modeName } from "./lib/names.js";
import { reloadOnNewToken, takeToken, token } from "./lib/sign-in.js";
import { Visitor } from "./play/visitor.js";

const REFRESH_MS = 4000;
const BEADS = 8;
const STATES = {
  betting: msg("Betting open"),
  dealing: msg("Dealing"),
  idle: msg("Between coups"),
  paused: msg("Paused"),
  closed: msg("Closed"),
  offline: msg("Unreachable"),
};
const UNSEEN = {
  offline: msg("Any money of yours at this table is kept, but cannot be shown just now."),
  stranger: msg("You are not signed in at this table, so any money of yours there is not shown."),
};

let tables = null;
let isReachable = true;
let isStopped = false;

const casinoPage = new CasinoPage({ stop: () => setStopped(true), resume: () => setStopped(false) });
const visitor = new Visitor(({ info, player }) => {
  if (player) useCurrency(player.currency, { isAtCasino: Boolean(player.casino) });
  settleLanguage();
  casinoPage.greet(info, null);
  draw();
});

function setStopped(wanted) {
  isStopped = wanted;
  if (isStopped) casinoPage.tell("stopped");
  draw();
}

function stateOf({ online, paused, phase }) {
  if (!online) return "offline";
  if (phase === "closed") return "closed";
  return paused ? "paused" : ({ betting: "betting", idle: "idle" }[phase] ?? "dealing");
}

/** `{holdings}`, or `{unseen}` to say why they cannot be given. */
function moneyAt(table) {
  if (!token()) return {};
  if (!(table.online && isReachable)) return { unseen: "offline" };
  const state = visitor.stateAt(table);
  if (!state) return {};
  return state.player ? { holdings: holdingsIn(state) } : { unseen: "stranger" };
}

function drawTable(table) {
  const { id, name, mode, terms, href, online, players, recent, holdings, unseen } = table;
  const fact = (term, value) => h("div", {}, h("dt", {}, term), h("dd", {}, value));
  return h(
    "li.listing",
    { "data-table": id },
    h("h2", {}, name),
    h("p.lamp", { "data-state": stateOf(table) }, t(STATES[stateOf(table)])),
    h(
      "dl",
      {},
      fact(t("Limits"), terms ? limitsOf(terms.limits, terms.currency) : "–"),
      fact(t("Kind"), modeName(mode)),
      fact(t("Players"), online ? number(players) : "–"),
    ),
    drawBeads(recent, BEADS),
    holdings && drawHoldings(holdings),
    unseen && h("p.holdings", {}, t(UNSEEN[unseen])),
    href && h("a.button.primary", { href, "aria-label": `${t("Join")} ${name}` }, t("Join")),
  );
}

function newsOf(chosen) {
  if (isStopped) return t("Your casino has stopped play for now.");
  if (!isReachable) return t("The table cannot be reached. Trying again…");
  return tables && !chosen.length && t("There is no such table at the moment.");
}

function draw() {
  const kind = document.querySelector("[name=kind]:checked").value;
  const chosen = (tables ?? [])
    .filter(({ mode }) => kind === "all" || mode === kind)
    .sort((a, b) => a.limits.min - b.limits.min || a.id.localeCompare(b.id))
    .map((table) => ({
      ...table,
      ...moneyAt(table),
      terms: visitor.termsAt(table),
      href: !isStopped && ownLink("./", { table: table.id }),
    }));
  redraw(byId("tables"), chosen, () => chosen.map(drawTable));
  byId("balances-note").hidden = !visitor.hasTableBalances;
  const news = newsOf(chosen);
  redraw(byId("notices"), news, () => news && h("p.notice", { "data-tone": "warning" }, news));
  const home = exitOf("home", null, casinoPage);
  redraw(byId("exits"), home, () => home && drawExit(home, casinoPage));
}

async function refresh() {
  try {
    if (!document.hidden || !tables) {
      const response = await fetch("tables", { signal: AbortSignal.timeout(REFRESH_MS * 3) });
      tables = await response.json();
      isReachable = true;
    }
  } catch {
    isReachable = false;
  }
  setTimeout(refresh, REFRESH_MS);
  visitor.learn(tables ?? []).then(draw);
  draw();
}

takeToken();
settleLanguage();
reloadOnNewToken();
offerOtherLanguages(draw);
byId("kinds").addEventListener("change", draw);
refresh();
