// The table's keys. Help is written from the same lists, so it cannot describe them wrongly.

import { byId } from "../lib/dom.js";
import { msg } from "../lib/language.js";
import { thisBrowser } from "../lib/storage.js";
import { spotOf, stepFrom } from "./layout.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FIELDS = "select, textarea, input:not([type=radio]), dialog";

const isOnSpot = ({ target }) => Boolean(spotOf(target));
// The top row of a French keyboard gives digits only with Shift, so a digit is known by its place.
const digitOf = ({ key, code }) => Number(/^Digit(\d)$/.exec(code)?.[1] ?? key);
const letter = (name) => ({ name, matches: ({ key }) => key?.toUpperCase() === name });

function takeChip(event) {
  const chip = byId("rack").querySelectorAll("input")[digitOf(event) - 1];
  chip?.click();
  chip?.focus();
}

/** Leaves the focus on Confirm, so that Enter comes next. */
const change = (name, does, find) => ({
  ...letter(name),
  does,
  press() {
    if (find()?.ariaDisabled !== "false") return;
    find().click();
    byId("confirm").focus();
  },
});

const bet = (name, on) => ({
  ...change(name, msg("Puts the chip on {side}"), () =>
    byId("layout").querySelector(`[data-spot=${on}]`),
  ),
  on,
});

/** Speech input types these by accident, so a player can switch them off. */
export const SHORTCUTS = [
  {
    name: "1–9",
    does: msg("Takes a chip, counting from the smallest"),
    matches: (event) => digitOf(event) > 0,
    press: takeChip,
  },
  bet("R", "red"),
  bet("N", "black"),
  bet("C", "couleur"),
  bet("I", "inverse"),
  bet("A", "apres"),
  change("U", msg("Undoes the last change"), () => byId("undo")),
  change("X", msg("Clears the layout"), () => byId("clear")),
  change("P", msg("Repeats your previous slip"), () => byId("repeat")),
];

/** Those with no `press` are the browser's own. */
export const KEYS = [
  { name: msg("Tab"), does: msg("Goes to the next control. The first leads straight to the layout") },
  {
    name: msg("Arrows"),
    does: msg("Move from bet to bet on the layout, or from chip to chip"),
    matches: (event) => isOnSpot(event) && event.key in STEPS,
    press: ({ target, key }) => stepFrom(target, STEPS[key]),
  },
  { name: msg("Enter or Space"), does: msg("Presses a button. On a bet, puts the chip there") },
  {
    name: msg("Delete or Backspace"),
    does: msg("On a bet, takes its chips back"),
    matches: (event) => isOnSpot(event) && ["Delete", "Backspace"].includes(event.key),
    press: ({ target }, { moves }) => moves.remove(spotOf(target)),
  },
  {
    name: msg("Ctrl+Enter"),
    does: msg("Confirms your slip"),
    withCtrl: true,
    matches: ({ key, target }) => key === "Enter" && !target.closest("a"),
    press: () => byId("confirm").click(),
  },
];

export const hasShortcuts = () => thisBrowser.get("shortcuts") ?? true;

export const useShortcuts = (isOn) => thisBrowser.set("shortcuts", isOn);

function keyFor(event) {
  if (document.body.dataset.page !== "table" || event.altKey) return null;
  const isTyping = event.target.closest(FIELDS);
  const hasCtrl = event.ctrlKey || event.metaKey;
  return [...KEYS, ...(hasShortcuts() && !isTyping ? SHORTCUTS : [])].find(
    ({ withCtrl = false, matches }) => withCtrl === hasCtrl && matches?.(event),
  );
}

export function listenToKeys(game) {
  byId("skip").addEventListener("click", () => byId("layout").querySelector(".spot")?.focus());
  addEventListener("keydown", (event) => {
    const key = keyFor(event);
    // A key that is held down must not pile up chips.
    const isHeld = event.repeat && !(event.key in STEPS);
    if (key || (isHeld && event.key === "Enter" && isOnSpot(event))) event.preventDefault();
    if (key && !isHeld) game.act(() => key.press(event, game))();
  });
}
