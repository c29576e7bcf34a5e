// Money, numbers and times, as the player's language writes them.

import { locale } from "./language.js";

const formats = new Map();
let tableCurrency = "EUR";

function format(value, options) {
  const key = JSON.stringify([locale(), options]);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(locale(), options));
  return formats.get(key).format(value);
}

const decimals = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });

export function useCurrency(code) {
  tableCurrency = code;
}

export function money(cents, { currency = tableCurrency, signed = false, exact = false } = {}) {
  const digits = decimals(exact || cents % 100 ? 2 : 0);
  const signDisplay = signed ? "exceptZero" : "auto";
  const text = format(cents / 100, { style: "currency", currency, signDisplay, ...digits });
  return text.replace("-", "−");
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
