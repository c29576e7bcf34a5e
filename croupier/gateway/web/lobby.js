// The lobby: this gateway's tables, to choose among by kind, limits and recent results.

import { drawBeads } from "./draw/results.js";
import { takeToken } from "./lib/address.js";
import { byId, h, redraw } from "./lib/dom.js";
import { limitsOf, number } from "./lib/format.js";
import { msg, offerOtherLanguages, settleLanguage, t } from "./lib/language.js";
import { modeName } from "./lib/names.js";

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

let tables = null;
let isReachable = true;

function stateOf({ online, paused, phase }) {
  if (!online) return "offline";
  if (phase === "closed") return "closed";
  return paused ? "paused" : ({ betting: "betting", idle: "idle" }[phase] ?? "dealing");
}

function drawTable(table) {
  const { id, mode, limits, currency, players, recent } = table;
  const fact = (name, value) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const href = `./?${new URLSearchParams({ table: id })}`;
  return h(
    "li.listing",
    { "data-table": id },
    h("h2", {}, id),
    h("p.lamp", { "data-state": stateOf(table) }, t(STATES[stateOf(table)])),
    h(
      "dl",
      {},
      fact(t("Limits"), limitsOf(limits, currency)),
      fact(t("Kind"), modeName(mode)),
      fact(t("Players"), number(players)),
    ),
    drawBeads(recent, BEADS),
    h("a.button.primary", { href, "aria-label": `${t("Join")} ${id}` }, t("Join")),
  );
}

function draw() {
  const kind = document.querySelector("[name=kind]:checked").value;
  const chosen = (tables ?? [])
    .filter(({ mode }) => kind === "all" || mode === kind)
    .sort((a, b) => a.limits.min - b.limits.min || a.id.localeCompare(b.id));
  const focused = document.activeElement.closest("[data-table]")?.dataset.table;
  redraw(byId("tables"), chosen, () => chosen.map(drawTable));
  if (focused)
    document.querySelector(`[data-table="${focused}"] a`)?.focus({ preventScroll: true });
  const news = isReachable
    ? tables && !chosen.length && t("There is no such table at the moment.")
    : t("The table cannot be reached. Trying again…");
  redraw(byId("notices"), news, () => news && h("p.notice", { "data-tone": "warning" }, news));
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
  draw();
}

takeToken();
settleLanguage();
addEventListener("hashchange", takeToken);
offerOtherLanguages(draw);
byId("kinds").addEventListener("change", draw);
refresh();
