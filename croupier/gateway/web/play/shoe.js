// Checking a virtual shoe: the commitments that this browser saw, and the check itself.

import { hasSha256 } from "../lib/sha256.js";
import { thisBrowser } from "../lib/storage.js";
import { DECK, ROW_TARGET, isRed, totalOf } from "./cards.js";

const DECKS = 6;
const SHOES_REMEMBERED = 200;

const keyOf = ({ table, epoch }) => `commitments:${table}:${epoch}`;

/** `{shoe, commitment, isEarly}`, where `isEarly` means before the shoe's first coup. */
export function commitmentSeen(view, shoe) {
  return thisBrowser.get(keyOf(view))?.find((seen) => seen.shoe === shoe) ?? null;
}

/** The first commitment seen for a shoe is kept, whatever the table says of it later. */
export function noteCommitment(message, { live }) {
  const { type, shoe, commitment } = message;
  if (!commitment || type === "shoe_revealed" || commitmentSeen(message, shoe)) return;
  const isEarly = type === "shoe_changed" && message.seq > live.seq;
  const seen = [...(thisBrowser.get(keyOf(message)) ?? []), { shoe, commitment, isEarly }];
  // One that comes with missed events, after its shoe has ended, proves nothing.
  if (shoe === live.shoe) thisBrowser.set(keyOf(message), seen.slice(-SHOES_REMEMBERED));
}

/** Whether its salt and cards give its commitment, or null if this browser cannot tell. */
export const givesCommitment = ({ salt, cards, commitment }) =>
  hasSha256(`${salt}:${cards.join(" ")}`, commitment);

export function isWholeDecks(cards) {
  const whole = DECK.flatMap((card) => Array(DECKS).fill(card));
  return [...cards].sort().join() === whole.sort().join();
}

function rowFrom(cards, place) {
  const row = [];
  while (totalOf(row) < ROW_TARGET && place + row.length < cards.length) {
    row.push(cards[place + row.length]);
  }
  return row;
}

function coupFrom(cards, place) {
  const black = rowFrom(cards, place);
  const red = rowFrom(cards, place + black.length);
  return { black, red, place, end: place + black.length + red.length };
}

function isSame(record, { black, red }) {
  const [blackTotal, redTotal] = [totalOf(black), totalOf(red)];
  if (redTotal < ROW_TARGET) return false;
  const redWins = redTotal < blackTotal;
  const colour = redWins === isRed(black[0]) ? "couleur" : "inverse";
  const winners = blackTotal === redTotal ? ["tie", null] : [redWins ? "red" : "black", colour];
  const told = ["black", "red", "black_total", "red_total", "winner", "colour"];
  const due = [black, red, blackTotal, redTotal, ...winners];
  return JSON.stringify(told.map((field) => record[field])) === JSON.stringify(due);
}

const placesWithin = ({ place, end }) =>
  Array.from({ length: end - place + 1 }, (_, n) => place + n);

/** The number of the first coup that is not what the shoe's next cards give, or null. */
export function firstStrayCoup({ cards, coups }) {
  // A void coup burned anything from no card to a whole coup, so several places may come next.
  let places = [0];
  for (const record of coups) {
    const due = places.map((place) => coupFrom(cards, place));
    if (record.status === "void") places = [...new Set(due.flatMap(placesWithin))];
    else places = due.filter((coup) => isSame(record, coup)).map(({ end }) => end);
    if (!places.length) return record.coup;
  }
  return null;
}
