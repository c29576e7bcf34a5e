// A coup that is over: in words, as tags, as a bead, and with its cards.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { ROW_TARGET } from "../play/cards.js";
import { drawCard } from "./card.js";

/** The bets that won, as the layout names its spots. */
export function winningSpots(past) {
  if (past?.status !== "confirmed") return [];
  return past.colour ? [past.winner, past.colour] : ["apres", `exact-${past.black_total}`];
}

export function resultWords({ status, winner, colour, black_total, red_total }) {
  if (status === "void") return t("result.void");
  const [low, high] = [black_total, red_total].sort();
  if (winner === "tie") return t(low === ROW_TARGET ? "result.refait" : "result.tie", { low });
  return t("result.won", { row: t(`bet.${winner}`), colour: t(`bet.${colour}`), low, high });
}

export function drawTags(past) {
  const tag = (kind, text) => h("span.tag", { "data-kind": kind }, text);
  if (past.status === "void") return [tag("void", t("result.void"))];
  if (past.winner === "tie") return [tag("tie", `${t("bet.apres")} ${past.black_total}`)];
  return [past.winner, past.colour].map((chance) => tag(chance, t(`bet.${chance}`)));
}

function drawBead(past) {
  const isVoid = past.status === "void";
  const label = `${t("coup", { coup: past.coup })}, ${resultWords(past)}`;
  const initials = past.colour ? t(`bet.${past.winner}`)[0] + t(`bet.${past.colour}`)[0] : "=";
  return h(
    "li.bead",
    { "data-kind": isVoid ? "void" : past.winner, title: label },
    h("span.unseen", {}, label),
    h("b", { "aria-hidden": "true" }, isVoid ? "×" : Math.min(past.black_total, past.red_total)),
    h("small", { "aria-hidden": "true" }, isVoid ? "" : [...initials].join("·")),
  );
}

/** The newest first. */
export function drawBeads(recent, count) {
  if (!recent.length) return h("p.quiet", {}, t("recent.none"));
  return h("ol.beads", {}, recent.slice(-count).reverse().map(drawBead));
}

export function drawPastRows(past) {
  if (past.status === "void") return null;
  const row = (side) =>
    h(
      "div.past-row",
      { "data-row": side, class: past.winner === side && "wins" },
      h("span.row-name", {}, t(`bet.${side}`)),
      h("b", {}, past[`${side}_total`]),
      h(
        "div.hand",
        {},
        past[side].map((card) => h("span", {}, drawCard(card))),
      ),
    );
  return h("div.past-rows", {}, row("black"), row("red"));
}
