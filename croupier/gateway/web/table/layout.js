// The layout: a spot for each bet, with the chips that lie on it.

import { drawChip } from "../draw/chip.js";
import { winningSpots } from "../draw/results.js";
import { lastCoup } from "../feed/view.js";
import { byId, h, redraw, setEnabled, svg } from "../lib/dom.js";
import { betName, money } from "../lib/format.js";
import { t } from "../lib/language.js";
import { EVEN_CHANCES, betOn, coverOf, isEven, isSameBet, spotKey } from "../play/bets.js";

const COVERS = ["half", "insured", "prison"];
const DIAMOND = ["M60 2 118 40 60 78 2 40Z", "M60 10 106 40 60 70 14 40Z"];
const EMBLEMS = {
  red: DIAMOND,
  black: DIAMOND,
  couleur: ["M26 8H94V72H26Z", "M33 15H87V65H33Z"],
  inverse: ["M16 8H104L60 76Z", "M29 15H91L60 63Z"],
};

function emblem(on) {
  const shapes = EMBLEMS[on].map((d) => svg("path", { d }));
  return svg("svg", { viewBox: "0 0 120 80", class: "emblem", "aria-hidden": "true" }, shapes);
}

function face(spot) {
  if (spot.on === "exact") return h("span.spot-name", {}, spot.total);
  const name = h("span.spot-name", { lang: "fr" }, betName(spot));
  return isEven(spot) ? [emblem(spot.on), name] : [name, h("small", {}, t("pays.apres"))];
}

function coverChoice(game, spot) {
  const options = COVERS.map((cover) => h("option", { value: cover }, t(`cover.${cover}`)));
  const onchange = game.act(({ target }) => game.moves.cover(spot, target.value));
  const label = t("cover.label", { side: betName(spot) });
  return h("select.cover", { "aria-label": label, title: label, onchange }, options);
}

function buildSpot(game, spot) {
  const pile = h("span.pile");
  const onclick = game.act(() => game.moves.place(spot));
  const onkeydown = game.act(({ key }) => {
    if (key === "Delete" || key === "Backspace") game.moves.remove(spot);
  });
  const button = h(
    "button.spot",
    { "data-spot": spotKey(spot), onclick, onkeydown },
    face(spot),
    pile,
  );
  const choice = isEven(spot) ? coverChoice(game, spot) : null;
  return { spot, pile, button, choice, box: h("div.box", { "data-on": spot.on }, button, choice) };
}

function drawSpot({ spot, pile, button, choice }, { slip, moves, account }, winners) {
  const bet = betOn(slip.bets, spot);
  const confirmed = betOn(slip.confirmed, spot);
  const isConfirmed = isSameBet(bet, confirmed);
  const prisoners = account.player?.prison.filter(({ on }) => on === spot.on) ?? [];
  const inPrison = prisoners.reduce((sum, { stake }) => sum + stake, 0);
  const state = t(isConfirmed ? "slip.confirmed" : "slip.unconfirmed");
  const label = [
    betName(spot),
    !isEven(spot) && t(`pays.${spot.on}`),
    (bet || confirmed) && `${money(bet?.stake ?? 0)}, ${state}`,
    inPrison && t("in_prison", { stake: money(inPrison) }),
  ];
  button.setAttribute("aria-label", label.filter(Boolean).join(", "));
  button.classList.toggle("wins", winners.includes(spotKey(spot)));
  setEnabled(button, slip.canEdit && moves.isOffered(spot));
  redraw(pile, [bet, confirmed, inPrison], () => [
    confirmed && drawChip(confirmed.stake),
    !isConfirmed && drawChip(bet?.stake ?? 0, { isConfirmed: false }),
    inPrison > 0 && h("span.prisoner", {}, t("in_prison", { stake: money(inPrison) })),
  ]);
  if (!choice) return;
  choice.hidden = !bet;
  choice.disabled = !slip.canEdit;
  choice.value = bet ? coverOf(bet) : "half";
}

export function mountLayout(game) {
  let spots = [];
  function build(totals) {
    const main = [...EVEN_CHANCES, "apres"].map((on) => buildSpot(game, { on }));
    const exact = totals.map((total) => buildSpot(game, { on: "exact", total }));
    const boxes = (some) => some.map(({ box }) => box);
    spots = [...main, ...exact];
    const caption = h("p.exact-caption", {}, `${t("exact")} · ${t("pays.exact")}`);
    const ties = h(
      "div.exact",
      {},
      caption,
      h("div.totals", { "--count": totals.length }, boxes(exact)),
    );
    return [
      h("div.chances", {}, boxes(main.slice(0, -1))),
      h("div.ties", {}, main.at(-1).box, totals.length > 0 && ties),
    ];
  }
  return () => {
    const { shown, live } = game.feed;
    const totals = live?.info.exact_totals ?? [];
    redraw(byId("layout"), totals, () => build(totals));
    byId("layout").classList.toggle("is-open", game.slip.canEdit);
    const winners = shown?.phase === "idle" ? winningSpots(lastCoup(shown)) : [];
    for (const spot of spots) drawSpot(spot, game, winners);
  };
}
