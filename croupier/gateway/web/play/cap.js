// The cap on doubling up: what it is, what led to it, and when it lifts.

import { listOf, money } from "../lib/format.js";
import { t } from "../lib/language.js";

/** A table of the first release sends no `cap_stakes`. */
export function capWords({ cap, cap_stakes = [] }) {
  const values = { cap: money(cap), stakes: listOf(cap_stakes.map((cents) => money(cents))) };
  const cause = cap_stakes.length ? t("You lost {stakes} in a row.", values) : "";
  const rule = t(
    "No doubling up: you may stake at most {cap} on even chances in all, until you next win or lose on them.",
    values,
  );
  return `${cause} ${rule}`.trim();
}
