// All that a screen reader says unasked: calls, rows, results, the player's chips, and notices.
// It is the table's only live region, so that redrawing something never says it again.

import { resultWords } from "../draw/results.js";
import { byId, h } from "../lib/dom.js";
import { money, signedMoney } from "../lib/format.js";
import { t } from "../lib/language.js";
import { betName, chanceName } from "../lib/names.js";
import { betOn } from "../play/bets.js";
import { ROW_TARGET, totalOf } from "../play/cards.js";
import { headline } from "./status.js";

const WARNING_MS = 5000;
const LINES_KEPT = 12;

/** A line is said when its `fact` first holds, however its words change after that. */
const line = (text, fact = text) => ({ text, fact });

function rows({ feed }) {
  return ["black", "red"].map((side) => {
    const total = totalOf(feed.shown?.[side] ?? []);
    return total >= ROW_TARGET && line(`${chanceName(side)} ${total}`);
  });
}

// A correction and a void have their notices.
function result({ feed, account: { settled } }) {
  const last = feed.shown?.recent.at(-1);
  if (last?.status !== "confirmed" || last.revision > 1) return [];
  return [
    line(`${last.call}. ${t("Coup {coup}", last)} · ${resultWords(last)}`, `${last.coup} result`),
    settled?.coup === last.coup &&
      line(`${t("Your net")} ${signedMoney(settled.net)}`, `${last.coup} net`),
  ];
}

function phase({ feed, picture }) {
  if (feed.shown?.recent.length && feed.phase === "idle") return [];
  const { call, title, detail = "" } = headline({ feed, picture });
  const isClosing = feed.msLeft !== null && feed.msLeft <= WARNING_MS;
  return [line(`${call ?? title}. ${detail}`), isClosing && line(t("Last seconds to confirm"))];
}

function chips({ slip }) {
  const stake = (spot) => money(betOn(slip.bets, spot)?.stake ?? 0);
  return [...slip.bets, ...slip.confirmed].map((spot) => line(`${betName(spot)} ${stake(spot)}.`));
}

// A notice is known by its first sentence: the rest follows the state, and a kept notice opens as
// the public one that it replaces. Its later parts go by its key, since two can share a difference.
function notices() {
  return [...document.querySelectorAll("[data-spoken]")].map((words) => {
    const text = words.textContent;
    const key = words.previousElementSibling && words.closest("[data-key]")?.dataset.key;
    return text && line(text, `${key} ${text.split(/\.(?: |$)/)[0]}`);
  });
}

/** Its part must be drawn last, since it reads the notices from the page. */
export function mountSpeech(game) {
  const log = byId("speech");
  let said = [];
  return () => {
    const now = [rows, result, phase, chips, notices].flatMap((part) => part(game)).filter(Boolean);
    for (const { text, fact } of now) {
      if (said.includes(fact)) continue;
      said.push(fact);
      log.append(h("p", {}, text));
    }
    while (log.children.length > Math.max(LINES_KEPT, now.length)) log.firstChild.remove();
    said = now.map(({ fact }) => fact);
  };
}
