// The betting list as CSV: a row for each bet and each movement of money, the oldest first.

import { decimalsOf } from "../lib/format.js";
import { coverOf, isEven } from "../play/bets.js";

const COLUMNS = `time table player currency entry id coup revision black red black_total red_total
  call bet total at_31 stake premium outcome prison net amount balance`.split(/\s+/);

// The rule of archive/sheets.py, which says why. The start of a cell counts as a separator.
const BEFORE_FORMULA = /[;\t\r\n](?=[\s\p{Cc}"]*[=+\-@＝＋－＠])/gu;

/** Marks a figure of our own, whose minus sign needs no guarding. */
const amount = (cents) => ({ figure: (cents / 100).toFixed(decimalsOf(cents)) });

function cell(value) {
  if (value?.figure) return value.figure;
  const guarded = `;${value ?? ""}`.replace(BEFORE_FORMULA, "$&'").slice(1);
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function betRows({ at, slip, coup, bets }) {
  const isVoid = coup.status === "void";
  return bets.map((bet) => ({
    time: at,
    entry: "bet",
    id: slip,
    coup: coup.coup,
    revision: coup.revision,
    black: coup.black.join(" "),
    red: coup.red.join(" "),
    black_total: isVoid ? null : coup.black_total,
    red_total: isVoid ? null : coup.red_total,
    call: coup.call,
    bet: bet.on,
    total: bet.total,
    at_31: isEven(bet) ? coverOf(bet) : null,
    stake: amount(bet.stake),
    premium: amount(bet.premium),
    outcome: bet.fate,
    prison: bet.release?.fate,
    net: amount(bet.net),
  }));
}

function moneyRow({ at, kind, id, coup, cents, balance }, { isAtCasino }) {
  const after = isAtCasino ? null : amount(balance);
  return { time: at, entry: kind, id, coup, amount: amount(cents), balance: after };
}

export function bettingListCsv(entries, about) {
  const rows = [...entries]
    .reverse()
    .flatMap((entry) => (entry.entry === "coup" ? betRows(entry) : moneyRow(entry, about)))
    .map((row) => COLUMNS.map((column) => cell({ ...about, ...row }[column])));
  // The mark tells a spreadsheet that "après" is in UTF-8.
  return `\ufeff${[COLUMNS, ...rows].map((row) => `${row.join(",")}\r\n`).join("")}`;
}
