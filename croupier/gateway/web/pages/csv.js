// The betting list as CSV, the oldest first. docs/players.md says what each column holds.

import { decimalsOf } from "../lib/format.js";
import { locale } from "../lib/language.js";
import { coverOf, isEven, premiumOf } from "../play/bets.js";

const COLUMNS = `time table player currency entry id coup revision black red black_total red_total
  call bet total at_31 stake premium outcome prison net amount balance
  prison_coup balance_before change balance_after`.split(/\s+/);

/** A spreadsheet reads no time zone, so this is the time that the page shows. */
function localTime(stamp) {
  const at = new Date(stamp);
  return new Date(at - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

// `beforeFormula` is the rule of documents/sheets.py, which says why: it finds the separators that
// a spreadsheet of another country would split at. The start of a cell counts as one.
const DECIMAL_POINT = {
  separator: ",",
  decimal: ".",
  time: (stamp) => stamp,
  beforeFormula: /[;\t\r\n](?=[\s\p{Cc}"]*[=+\-@＝＋－＠])/gu,
};
const DECIMAL_COMMA = {
  separator: ";",
  decimal: ",",
  time: localTime,
  beforeFormula: /[,;\t\r\n](?=[\s\p{Cc}"]*[=+\-@＝＋－＠])/gu,
};

/** Marks a figure of our own, whose minus sign needs no guarding. */
const amount = (cents) =>
  Number.isInteger(cents) ? { figure: (cents / 100).toFixed(decimalsOf(cents)) } : null;

function cell(value, { decimal, beforeFormula }) {
  if (value?.figure) return value.figure.replace(".", decimal);
  const guarded = `;${value ?? ""}`.replace(beforeFormula, "$&'").slice(1);
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function coupCells(coup) {
  const isVoid = coup.status === "void";
  return {
    coup: coup.coup,
    revision: coup.revision,
    black: coup.black.join(" "),
    red: coup.red.join(" "),
    black_total: isVoid ? null : coup.black_total,
    red_total: isVoid ? null : coup.red_total,
    call: coup.call,
  };
}

const betCells = (bet) => ({
  bet: bet.on,
  total: bet.total,
  at_31: isEven(bet) ? coverOf(bet) : null,
  stake: amount(bet.stake),
  premium: amount(bet.premium ?? premiumOf(bet)),
});

function playedRows({ slip, coup, bets, prisoners }) {
  const rows = [
    ...prisoners.map(({ on, stake, fate, coup: from }) => ({
      entry: "prison",
      bet: on,
      stake: amount(stake),
      prison: fate,
      prison_coup: from,
    })),
    ...bets.map((bet) => ({
      entry: "bet",
      id: slip,
      ...betCells(bet),
      outcome: bet.fate,
      prison: bet.release?.fate,
      prison_coup: bet.release?.coup,
      net: amount(bet.net),
    })),
  ];
  // A correction can take a stake out of a prison that this coup had decided.
  return (rows.length ? rows : [{ entry: "prison" }]).map((row) => ({ ...coupCells(coup), ...row }));
}

const inPlayRows = ({ slip, coup, bets }) =>
  bets.map((bet) => ({
    entry: "in_play",
    id: slip,
    coup,
    ...betCells(bet),
    net: amount(-bet.stake - premiumOf(bet)),
  }));

/** The bets' nets include a correction, so it has no `amount`. */
const movedRows = ({ kind, id, coup, cents, balance }) => [
  {
    entry: kind,
    id,
    coup,
    amount: kind === "correction" ? null : amount(cents),
    balance: amount(balance),
  },
];

const ROWS = { coup: playedRows, in_play: inPlayRows, money: movedRows };

function rowsOf(entry, dialect) {
  const rows = ROWS[entry.entry](entry).map((row) => ({ time: dialect.time(entry.at), ...row }));
  Object.assign(rows.at(-1), {
    balance_before: amount(entry.balance_before),
    change: amount(entry.change),
    balance_after: amount(entry.balance_after),
  });
  return rows;
}

export function bettingListCsv(entries, about) {
  const dialect = (0.5).toLocaleString(locale()).includes(",") ? DECIMAL_COMMA : DECIMAL_POINT;
  const rows = [...entries]
    .reverse()
    .flatMap((entry) => rowsOf(entry, dialect))
    .map((row) => COLUMNS.map((column) => cell(row[column] ?? about[column], dialect)));
  // The mark tells a spreadsheet that "après" is in UTF-8.
  return `\ufeff${[COLUMNS, ...rows].map((row) => `${row.join(dialect.separator)}\r\n`).join("")}`;
}
