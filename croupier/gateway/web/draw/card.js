// A playing card, 100 by 140. It has two faces: the full one, and a bold one for small sizes.

import { svg } from "../lib/dom.js";
import { msg, t } from "../lib/language.js";
import { DECK, indexOf, isRed } from "../play/cards.js";

// Each is about 20 across, around the origin.
const SUITS = {
  S: "M0-10C3-5.5 9-2.5 9 2.5 9 7 3.5 8 1.1 4.6 1.2 7 2 8.8 3.6 10H-3.6C-2 8.8-1.2 7-1.1 4.6-3.5 8-9 7-9 2.5-9-2.5-3-5.5 0-10Z",
  H: "M0 10C-3 5-9.5 1-9.5-4.3-9.5-10.5-1.5-11 0-4.8 1.5-11 9.5-10.5 9.5-4.3 9.5 1 3 5 0 10Z",
  D: "M0-10.5Q3.5-4.5 8.2 0 3.5 4.5 0 10.5-3.5 4.5-8.2 0-3.5-4.5 0-10.5Z",
  C: "M-2.6-1.7A4.6 4.6 0 1 1 2.6-1.7 4.6 4.6 0 1 1 1 4C1.1 7 2 8.8 3.6 10H-3.6C-2 8.8-1.1 7-1 4A4.6 4.6 0 1 1-2.6-1.7Z",
};

const RANK_NAMES = { A: msg("Ace"), J: msg("Jack"), Q: msg("Queen"), K: msg("King") };
const SUIT_NAMES = { S: msg("spades"), H: msg("hearts"), D: msg("diamonds"), C: msg("clubs") };

const sides = (...heights) => heights.flatMap((y) => [35, 65].map((x) => [x, y]));
const middle = (...heights) => heights.map((y) => [50, y]);

const PIPS = {
  2: middle(30, 110),
  3: middle(30, 70, 110),
  4: sides(30, 110),
  5: [...sides(30, 110), ...middle(70)],
  6: sides(30, 70, 110),
  7: [...sides(30, 70, 110), ...middle(50)],
  8: [...sides(30, 70, 110), ...middle(50, 90)],
  9: [...sides(30, 57, 83, 110), ...middle(70)],
  T: [...sides(30, 57, 83, 110), ...middle(43, 97)],
};

const HEADGEAR = {
  K: "M41 36 39 22 45 28 50 19 55 28 61 22 59 36Z",
  Q: "M41 36 40 28Q45 32 46 25 48 28 50 22 52 28 54 25 55 32 60 28L59 36Z",
  J: "M39 37Q37 27 50 27 58 27 61 31 61 22 70 20 69 29 62 33L61 37Z",
};
const HAIR = {
  K: "M40 35H60Q63 46 60 50L50 60 40 50Q37 46 40 35Z",
  Q: "M41 35H59Q66 48 63 58H37Q34 48 41 35Z",
  J: "M40 35H60Q63 44 62 49H38Q37 44 40 35Z",
};

const path = (d, className) => svg("path", { d, class: className });
const turned = (...parts) => svg("g", { transform: "rotate(180 50 70)" }, parts);

function pip(suit, x, y, scale, isUpsideDown = false) {
  const transform = `translate(${x} ${y}) scale(${scale}) rotate(${isUpsideDown ? 180 : 0})`;
  return svg("path", { d: SUITS[suit], transform });
}

function bust([rank, suit]) {
  return [
    path("M26 70Q27 56 42 52H58Q73 56 74 70Z"),
    path("M40 53 50 70 60 53 56 52 50 62 44 52Z", "gilt"),
    path(HAIR[rank], "hair"),
    path("M43 35H57V43Q57 51 50 52 43 51 43 43Z", "skin"),
    path("M45.5 41H48M52 41H54.5M48.5 47.5H51.5", "feature"),
    path(HEADGEAR[rank], "gilt"),
    pip(suit, 32, 24, 0.5),
  ];
}

function centre(card) {
  const [rank, suit] = card;
  if (rank === "A") return pip(suit, 50, 70, 2.3);
  if (PIPS[rank]) return PIPS[rank].map(([x, y]) => pip(suit, x, y, 1.08, y > 70));
  const frame = svg("rect", { x: 24, y: 14, width: 52, height: 112, rx: 3, class: "frame" });
  return [frame, bust(card), turned(bust(card)), path("M26 68H74V72H26Z", "gilt")];
}

function index(card, x, y, size, narrowed) {
  const fit = card[0] === "T" && { textLength: narrowed, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x, y, "font-size": size, ...fit }, indexOf(card));
}

function faces(card) {
  const corner = () => [index(card, 13, 25, 23, 20), pip(card[1], 13, 38, 0.72)];
  return [
    svg("g", { class: "full" }, corner(), turned(corner()), centre(card)),
    svg(
      "g",
      { class: "bold" },
      index(card, 29, 52, 54, 48),
      pip(card[1], 22, 74, 1.25),
      pip(card[1], 64, 104, 2.6),
    ),
  ];
}

function spokenName([rank, suit]) {
  const name = RANK_NAMES[rank] ? t(RANK_NAMES[rank]) : indexOf(rank);
  const names = { rank: name, suit: t(SUIT_NAMES[suit]) };
  return t("{rank} of {suit}", names);
}

export function drawCard(card) {
  const isKnown = DECK.includes(card);
  return svg(
    "svg",
    {
      viewBox: "0 0 100 140",
      class: isRed(card) ? "card is-red" : "card",
      role: "img",
      "aria-label": isKnown ? spokenName(card) : t("Unidentified card"),
      "data-card": card,
    },
    svg("rect", { x: 0.5, y: 0.5, width: 99, height: 139, rx: 8, class: "stock" }),
    isKnown ? faces(card) : svg("text", { x: 50, y: 92, "font-size": 64 }, "?"),
  );
}
