// Beside the table: the slip in words, the recent coups, and the shoe.

import { drawBeads } from "../draw/results.js";
import { byId, h, redraw } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { betName, oddsOf } from "../lib/names.js";
import { betOn, costOf, coverOf, isEven, isSameBet, premiumOf, spotKey } from "../play/bets.js";

const BEADS = 24;
const COVERS = {
  half: msg("Half is lost at 31–31"),
  insured: msg("Insured for {premium}"),
  prison: msg("To prison at 31–31"),
};

function slipLine(game, spot) {
  const { slip, moves } = game;
  const bet = betOn(slip.bets, spot);
  const confirmed = betOn(slip.confirmed, spot);
  const isConfirmed = isSameBet(bet, confirmed);
  const terms = isEven(spot)
    ? t(COVERS[coverOf(spot)], { premium: money(premiumOf(spot)) })
    : oddsOf(spot);
  const standing = confirmed && t("{stake} still stands", { stake: money(confirmed.stake) });
  const state = isConfirmed ? t("Confirmed") : (standing ?? t("Not confirmed"));
  const label = t("Remove {side}", { side: betName(spot) });
  const onclick = game.act(() => moves.remove(spot));
  return h(
    "li",
    { "data-key": spotKey(spot), class: isConfirmed && "is-confirmed" },
    h("div", {}, h("b", {}, betName(spot)), h("small", {}, terms)),
    h("div.amount", {}, h("b", {}, money(bet?.stake ?? 0)), h("small.state", {}, state)),
    bet && slip.canEdit && h("button.cross", { "aria-label": label, onclick }, "×"),
  );
}

function slipLines(game) {
  const { bets, confirmed } = game.slip;
  const spots = [...bets, ...confirmed.filter((bet) => !betOn(bets, bet))];
  if (!spots.length) return h("p.quiet", {}, t("You have no chips on the layout."));
  return [
    h(
      "ul.slip-lines",
      {},
      spots.map((spot) => slipLine(game, spot)),
    ),
    h("p.slip-total", {}, h("span", {}, t("Total")), h("b", {}, money(costOf(bets)))),
  ];
}

function shoeLines({ shoe, commitment }) {
  return [
    h("p.quiet", {}, t("The order of shoe {shoe} is fixed by this commitment:", { shoe })),
    h("code.digest", { id: "commitment" }, commitment),
    h("a", { href: "#shoe" }, t("Check a finished shoe")),
  ];
}

export function drawSide(game) {
  const { slip, feed } = game;
  const { recent = [], shoe, commitment } = feed.shown ?? {};
  redraw(byId("slip"), [slip.bets, slip.confirmed, slip.canEdit], () => slipLines(game));
  const results = recent.map(({ coup, revision }) => [coup, revision]);
  redraw(byId("recent"), results, () => drawBeads(recent, BEADS));
  byId("shoe-panel").hidden = !commitment;
  redraw(byId("sealed"), [shoe, commitment], () => commitment && shoeLines(feed.shown));
}
