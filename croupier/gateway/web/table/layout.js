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
  couleur: ["M4 10H116V70H4Z", "M8 16H112V64H8Z"],
  inverse: ["M1 2H119L60 78Z"],
};

function emblem(on) {
  const shapes = EMBLEMS[on].map((d) => svg("path", { d }));
  const frame = { viewBox: "0 0 120 80", preserveAspectRatio: "none" };
  return svg("svg", { ...frame, class: "emblem", "aria-hidden": "true" }, shapes);
}

function face(spot) {
  const unseen = (text) => h("span.unseen", {}, text);
  if (spot.on === "exact") {
    return [unseen(t("exact")), h("span.spot-name", {}, spot.total), unseen(t("pays.exact"))];
  }
  const name = h("span.spot-name", { lang: "fr" }, betName(spot));
  if (isEven(spot)) return h("span.face", {}, emblem(spot.on), name);
  return [name, h("small", {}, t("pays.apres"))];
}

function coverChoice(game, spot) {
  const options = COVERS.map((cover) => h("option", { value: cover }, t(`cover.${cover}`)));
  const onchange = game.act(({ target }) => game.moves.cover(spot, target.value));
  const label = t("cover.label", { side: betName(spot) });
  return h("select.cover", { "aria-label": label, title: label, onchange }, options);
}

function buildSpot(game, spot) {
  const stakes = h("span.stakes");
  const onclick = game.act(() => game.moves.place(spot));
  const onkeydown = game.act(({ key }) => {
    if (key === "Delete" || key === "Backspace") game.moves.remove(spot);
  });
  const button = h(
    "button.spot",
    { "data-spot": spotKey(spot), onclick, onkeydown },
    face(spot),
    stakes,
  );
  const choice = isEven(spot) ? coverChoice(game, spot) : null;
  const box = h("div.box", { "data-on": spot.on }, button, choice);
  return { spot, stakes, button, choice, box };
}

function drawSpot({ spot, stakes, button, choice }, { slip, moves, account }, winners) {
  const bet = betOn(slip.bets, spot);
  const confirmed = betOn(slip.confirmed, spot);
  const isConfirmed = isSameBet(bet, confirmed);
  const prisoners = account.player?.prison.filter(({ on }) => on === spot.on) ?? [];
  const inPrison = prisoners.reduce((sum, { stake }) => sum + stake, 0);
  const state = t(isConfirmed ? "slip.confirmed" : "slip.unconfirmed");
  button.classList.toggle("wins", winners.includes(spotKey(spot)));
  setEnabled(button, slip.canEdit && moves.isOffered(spot));
  redraw(stakes, [bet, confirmed, inPrison], () => [
    h(
      "span.pile",
      {},
      confirmed && drawChip(confirmed.stake),
      !isConfirmed && drawChip(bet?.stake ?? 0, { isConfirmed: false }),
    ),
    (bet || confirmed) && h("span.unseen", {}, `${money(bet?.stake ?? 0)}, ${state}`),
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
