// A coup that is over: in words, as tags, as a bead, and with its cards.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { chanceName } from "../lib/names.js";
import { ROW_TARGET } from "../play/cards.js";
import { drawCard } from "./card.js";

export function resultWords({ status, winner, colour, black_total, red_total }) {
  if (status === "void") return t("Void");
  const [low, high] = [black_total, red_total].sort();
  if (winner === "tie")
    return low === ROW_TARGET
      ? t("Both rows total 31: the refait")
      : t("Both rows total {low}", { low });
  return t("{row} wins {low} to {high}, with {colour}", {
    row: chanceName(winner),
    colour: chanceName(colour),
    low,
    high,
  });
}

export function drawTags(past) {
  const tag = (kind, text) => h("span.tag", { "data-kind": kind }, text);
  if (past.status === "void") return [tag("void", t("Void"))];
  if (past.winner === "tie") return [tag("tie", `${chanceName("apres")} ${past.black_total}`)];
  return [past.winner, past.colour].map((chance) => tag(chance, chanceName(chance)));
}

function drawBead(past) {
  const isVoid = past.status === "void";
  const label = `${t("Coup {coup}", { coup: past.coup })}, ${resultWords(past)}`;
  const initials = past.colour ? chanceName(past.winner)[0] + chanceName(past.colour)[0] : "=";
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
  if (!recent.length) return h("p.quiet", {}, t("No coup has been dealt yet."));
  return h("ol.beads", {}, recent.slice(-count).reverse().map(drawBead));
}

export function drawPastRows(past) {
  if (past.status === "void") return null;
  const row = (side) =>
    h(
      "div.past-row",
      { "data-row": side, class: past.winner === side && "wins" },
      h("span.row-name", {}, chanceName(side)),
      h("b", {}, past[`${side}_total`]),
      h(
        "div.hand",
        {},
        past[side].map((card) => h("span", {}, drawCard(card))),
      ),
    );
  return h("div.past-rows", {}, row("black"), row("red"));
}
