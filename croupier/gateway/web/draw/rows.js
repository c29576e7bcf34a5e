// The two rows of the coup on the table, for the page and the overlay.

import { lastCoup } from "../feed/view.js";
import { h, setText } from "../lib/dom.js";
import { language, msg, t } from "../lib/language.js";
import { chanceName } from "../lib/names.js";
import { ROW_TARGET, totalOf } from "../play/cards.js";
import { drawCard } from "./card.js";

const ROW_NAMES = { black: msg("The Noir row"), red: msg("The Rouge row") };
const ROW_CALLS = [
  "Un",
  "Deux",
  "Trois",
  "Quatre",
  "Cinq",
  "Six",
  "Sept",
  "Huit",
  "Neuf",
  "Quarante",
];

export const rowCall = (total) => ROW_CALLS[total - ROW_TARGET] ?? "";

/** Keeps the cards that are already down, so that only a new one slides in. */
function lay(hand, cards) {
  const isKept = (place, index) => place.dataset.key === `${language()} ${cards[index]}`;
  const firstChange = [...hand.children].findIndex((place, index) => !isKept(place, index));
  while (firstChange >= 0 && hand.children.length > firstChange) hand.lastChild.remove();
  for (const card of cards.slice(hand.children.length)) {
    hand.append(h("span", { "data-key": `${language()} ${card}` }, drawCard(card)));
  }
}

function mountRow(parent, side) {
  const name = h("span.row-name");
  const total = h("b.row-total");
  const call = h("span.row-call", { lang: "fr" });
  const hand = h("div.hand");
  const row = h("div.row", { "data-row": side, role: "group" });
  row.append(h("div.row-head", {}, name, total, call), hand);
  parent.append(row);
  return (coup) => {
    const points = totalOf(coup[side]);
    row.setAttribute("aria-label", t(ROW_NAMES[side]));
    row.classList.toggle("wins", coup.winner === side || coup.winner === "tie");
    setText(name, chanceName(side));
    setText(total, points ? String(points) : "–");
    setText(call, rowCall(points));
    lay(hand, coup[side]);
  };
}

export function mountRows(element) {
  const rows = ["black", "red"].map((side) => mountRow(element, side));
  return (view) => {
    const coup = (view && (lastCoup(view) ?? view)) ?? { black: [], red: [] };
    element.classList.toggle("is-past", view?.phase === "betting");
    for (const drawRow of rows) drawRow(coup);
  };
}
