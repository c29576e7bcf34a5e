// Cards, written as rank then suit: `AS`, `TH`, `KD`, or `??` for one that was never identified.

export const RANKS = "A23456789TJQK";
export const ROW_TARGET = 31;
export const TOTALS = Array.from({ length: 10 }, (_, index) => ROW_TARGET + index);

const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };

export const DECK = Object.keys(SIGNS).flatMap((suit) => [...RANKS].map((rank) => rank + suit));

export const isRed = (card) => "HD".includes(card[1]);

export const pointsOf = (card) => Math.min(RANKS.indexOf(card[0]) + 1, 10);

export const totalOf = (cards) => cards.reduce((sum, card) => sum + pointsOf(card), 0);

export const indexOf = (card) => card[0].replace("T", "10");

export const shortName = (card) => indexOf(card) + (SIGNS[card[1]] ?? "");
