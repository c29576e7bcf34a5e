// The layout: a spot for each bet, with the chips that lie on it.

import { drawChip } from "../draw/chip.js";
import { lastCoup } from "../feed/view.js";
import { byId, h, redraw, setEnabled, svg } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { betName, chanceName, oddsOf } from "../lib/names.js";
import {
  betOn,
  coverOf,
  evenChances,
  isEven,
  isSameBet,
  payoffOf,
  spotKey,
  wins,
} from "../play/bets.js";

const COVERS = { half: msg("31: half"), insured: msg("Insured"), prison: msg("Prison") };
const DIAMOND = ["M60 2 118 40 60 78 2 40Z", "M60 10 106 40 60 70 14 40Z"];
const FRAME = ["M4 10H116V70H4Z", "M8 16H112V64H8Z"];
const EMBLEMS = {
  red: DIAMOND,
  black: DIAMOND,
  inverse: ["M1 2H119L60 78Z"],
};

const spotsByButton = new WeakMap();

export const spotOf = (button) => spotsByButton.get(button);

/** Focuses the nearest spot in a direction. By geometry, since each screen lays them out its way. */
export function stepFrom(button, [right, down]) {
  const from = button.getBoundingClientRect();
  const [start, end, side] = right ? ["left", "right", "top"] : ["top", "bottom", "left"];
  const ahead = [...byId("layout").querySelectorAll(".spot")]
    .map((other) => {
      const to = other.getBoundingClientRect();
      const gap = right + down > 0 ? to[start] - from[end] : from[start] - to[end];
      return { other, gap, distance: gap + Math.abs(to[side] - from[side]) };
    })
    .filter(({ gap }) => gap > -1);
  ahead.sort((a, b) => a.distance - b.distance)[0]?.other.focus();
}

/** The totals are one stop for Tab, and the arrows move among them. */
function shareTabStop(grid) {
  const buttons = [...grid.querySelectorAll(".spot")];
  const stopAt = (stop) => buttons.forEach((each) => (each.tabIndex = each === stop ? 0 : -1));
  grid.addEventListener("focusin", ({ target }) => stopAt(target));
  stopAt(buttons[0]);
  return grid;
}

function emblem(on) {
  const shapes = (EMBLEMS[on] ?? FRAME).map((d) => svg("path", { d }));
  const frame = { viewBox: "0 0 120 80", preserveAspectRatio: "none" };
  return svg("svg", { ...frame, class: "emblem", "aria-hidden": "true" }, shapes);
}

function face(spot) {
  const unseen = (text) => h("span.unseen", {}, text);
  if (spot.total) {
    return [unseen(chanceName(spot.on)), h("span.spot-name", {}, spot.total), unseen(oddsOf(spot))];
  }
  const name = h("span.spot-name", { lang: "fr" }, betName(spot));
  const odds = h("small", {}, oddsOf(spot));
  if (!isEven(spot)) return [name, odds];
  return h("span.face", {}, emblem(spot.on), name, payoffOf(spot).pays !== 1 && odds);
}

function coverChoice(game, spot) {
  const options = Object.entries(COVERS).map(([value, text]) => h("option", { value }, t(text)));
  const onchange = game.act(({ target }) => game.moves.cover(spot, target.value));
  const label = t("{side}: if both rows total 31", { side: betName(spot) });
  return h("select.cover", { "aria-label": label, title: label, onchange }, options);
}

function buildSpot(game, spot) {
  const stakes = h("span.stakes");
  const onclick = game.act(() => game.moves.place(spot));
  const button = h("button.spot", { "data-spot": spotKey(spot), onclick }, face(spot), stakes);
  spotsByButton.set(button, spot);
  const choice = isEven(spot) ? coverChoice(game, spot) : null;
  const box = h("div.box", { "data-on": spot.on }, button, choice);
  return { spot, stakes, button, choice, box };
}

function drawSpot({ spot, stakes, button, choice }, { slip, moves, account }, past) {
  const bet = betOn(slip.bets, spot);
  const confirmed = betOn(slip.confirmed, spot);
  const isConfirmed = isSameBet(bet, confirmed);
  const prisoners = account.player?.prison.filter(({ on }) => on === spot.on) ?? [];
  const inPrison = prisoners.reduce((sum, { stake }) => sum + stake, 0);
  const state = isConfirmed ? t("Confirmed") : t("Not confirmed");
  button.classList.toggle("wins", past?.status === "confirmed" && wins(spot, past));
  setEnabled(button, slip.canEdit && moves.isOffered(spot));
  redraw(stakes, [bet, confirmed, inPrison], () => [
    h(
      "span.pile",
      {},
      confirmed && drawChip(confirmed.stake),
      !isConfirmed && drawChip(bet?.stake ?? 0, { isConfirmed: false }),
    ),
    (bet || confirmed) && h("span.unseen", {}, `${money(bet?.stake ?? 0)}, ${state}`),
    inPrison > 0 && h("span.prisoner", {}, t("{stake} in prison", { stake: money(inPrison) })),
  ]);
  if (!choice) return;
  const hadFocus = document.activeElement === choice;
  choice.hidden = !bet;
  choice.disabled = !slip.canEdit;
  if (hadFocus && (choice.hidden || choice.disabled)) button.focus({ preventScroll: true });
  choice.value = bet ? coverOf(bet) : "half";
}

/** The even chances lie above and the other bets below, each in the pay table's order. */
export function mountLayout(game) {
  let spots = [];
  function box(spot) {
    spots.push(buildSpot(game, spot));
    return spots.at(-1).box;
  }
  function place({ on, names_total }, totals) {
    if (!names_total) return box({ on });
    if (!totals.length) return null;
    const boxes = totals.map((total) => box({ on, total }));
    return h(
      "div.exact",
      {},
      h("p.exact-caption", {}, `${chanceName(on)} · ${oddsOf({ on })}`),
      shareTabStop(h("div.totals", { "--count": totals.length }, boxes)),
    );
  }
  function build({ pay_table: { payoffs }, exact_totals }) {
    spots = [];
    const places = (some) => some.map((payoff) => place(payoff, exact_totals));
    return [
      h("div.chances", {}, places(evenChances())),
      h("div.ties", {}, places(payoffs.filter(({ even }) => !even))),
    ];
  }
  return () => {
    const { shown, live } = game.feed;
    const info = live?.info;
    redraw(byId("layout"), [info?.pay_table, info?.exact_totals], () =>
      info ? build(info) : [h("div.chances"), h("div.ties")],
    );
    byId("layout").classList.toggle("is-open", game.slip.canEdit);
    const past = shown?.phase === "idle" ? lastCoup(shown) : null;
    for (const spot of spots) drawSpot(spot, game, past);
  };
}
