// Money, numbers and times, as the player's language writes them.

import { locale } from "./language.js";

const formats = new Map();
let currencyInUse = "EUR";
let currencyDisplay = "symbol";

function formatter(options) {
  const key = JSON.stringify([locale(), options]);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(locale(), options));
  return formats.get(key);
}

const format = (value, options) => formatter(options).format(value);

const decimals = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });

/** A casino's player knows which dollar or yen theirs is, so its sign can be the short one. */
export function useCurrency(code, { isAtCasino = false } = {}) {
  currencyInUse = code;
  currencyDisplay = isAtCasino ? "narrowSymbol" : "symbol";
}

const hasCents = (currency) =>
  formatter({ style: "currency", currency }).resolvedOptions().maximumFractionDigits > 0;

/** The decimals of an amount in full. `cents` are hundredths even where no such coin exists. */
export const decimalsOf = (cents, currency = currencyInUse) =>
  cents % 100 || hasCents(currency) ? 2 : 0;

/** Rounded down to what can be paid. */
export const payable = (cents) => (hasCents(currencyInUse) ? cents : Math.floor(cents / 100) * 100);

export function money(cents, { currency = currencyInUse, signed = false, exact = false } = {}) {
  const digits = decimals(exact || cents % 100 ? decimalsOf(cents, currency) : 0);
  const signDisplay = signed ? "exceptZero" : "auto";
  const options = { style: "currency", currency, currencyDisplay, signDisplay, ...digits };
  return format(cents / 100, options).replace("-", "−");
}

export const signedMoney = (cents) => money(cents, { signed: true });

export const signOf = (cents) => ["loss", "level", "gain"][Math.sign(cents) + 1];

export const number = (value) => format(value, {});

export const percent = (fraction, digits = 1) =>
  format(fraction, { style: "percent", ...decimals(digits) });

export const moment = (stamp) =>
  new Date(stamp).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "medium" });

export const listOf = (items, type = "conjunction") =>
  new Intl.ListFormat(locale(), { type }).format(items);

export const limitsOf = ({ min, max }, currency) =>
  `${money(min, { currency })}–${money(max, { currency })}`;
