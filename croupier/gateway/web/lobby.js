// The lobby: this gateway's tables, to choose among by kind, limits and recent results.

import { drawBeads } from "./draw/results.js";
import { takeToken } from "./lib/address.js";
import { byId, h, redraw } from "./lib/dom.js";
import { limitsOf, number } from "./lib/format.js";
import { offerOtherLanguage, settleLanguage, t } from "./lib/language.js";

const REFRESH_MS = 4000;
const BEADS = 8;

let tables = null;
let isReachable = true;

function stateOf({ online, paused, phase }) {
  if (!online) return "offline";
  if (phase === "closed") return "closed";
  return paused ? "paused" : ({ betting: "betting", idle: "idle" }[phase] ?? "dealing");
}

function drawTable(table) {
  const { id, mode, limits, currency, players, recent } = table;
  const fact = (key, value) => h("div", {}, h("dt", {}, t(key)), h("dd", {}, value));
  const href = `./?${new URLSearchParams({ table: id })}`;
  return h(
    "li.listing",
    { "data-table": id },
    h("h2", {}, id),
    h("p.lamp", { "data-state": stateOf(table) }, t(`lobby.${stateOf(table)}`)),
    h(
      "dl",
      {},
      fact("wallet.limits", limitsOf(limits, currency)),
      fact("lobby.kind", t(`mode.${mode}`)),
      fact("lobby.players", number(players)),
    ),
    drawBeads(recent, BEADS),
    h("a.button.primary", { href, "aria-label": `${t("lobby.join")} ${id}` }, t("lobby.join")),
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
  const news = isReachable ? tables && !chosen.length && "lobby.none" : "now.unreachable";
  redraw(byId("notices"), news, () => news && h("p.notice", { "data-tone": "warning" }, t(news)));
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
offerOtherLanguage(byId("language"), draw);
byId("kinds").addEventListener("change", draw);
refresh();
