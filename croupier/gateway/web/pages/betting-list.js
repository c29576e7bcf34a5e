// The betting list: each of the player's bets and transfers, back to the first.

import { drawPastRows } from "../draw/results.js";
import { download, h } from "../lib/dom.js";
import { betName, moment, money, signOf, signedMoney } from "../lib/format.js";
import { t } from "../lib/language.js";
import { bettingListCsv } from "./csv.js";
import { askAbout } from "./dispute.js";
import { coupHeading, faultWords, paged } from "./parts.js";

const LARGEST_PAGE = 200;

const signed = (cents) => h("b.signed", { "data-sign": signOf(cents) }, signedMoney(cents));

function drawBet(bet) {
  const { release } = bet;
  const fate = release ? t(`release.${release.fate}`, release) : t(`fate.${bet.fate}`);
  const premium = bet.premium > 0 && t("premium", { premium: money(bet.premium) });
  const what = t("stake_on", { stake: money(bet.stake), side: betName(bet) });
  const detail = [fate, premium].filter(Boolean).join(" · ");
  return h("li", {}, h("div", {}, what, h("small", {}, detail)), signed(bet.net));
}

function disputeControl({ coup: { coup }, disputed }, requests) {
  const queried = () => h("p.queried", { tabindex: -1 }, t("dispute.sent"));
  if (disputed) return queried();
  const button = h(
    "button.link",
    { "aria-label": `${t("dispute.ask")} (${coup})` },
    t("dispute.ask"),
  );
  button.addEventListener("click", () =>
    askAbout(coup, requests, () => {
      const mark = queried();
      button.replaceWith(mark);
      mark.focus();
    }),
  );
  return button;
}

function drawPlayed(entry, requests) {
  const total = entry.bets.length > 1 && h("li.sum", {}, h("div", {}, t("net")), signed(entry.net));
  return h(
    "li.entry",
    { "data-coup": entry.coup.coup },
    coupHeading(entry.coup),
    drawPastRows(entry.coup) ?? h("div"),
    h(
      "div",
      {},
      h("ul.entry-bets", {}, entry.bets.map(drawBet), total),
      disputeControl(entry, requests),
    ),
  );
}

function drawMoved({ kind, at, cents, balance, coup }) {
  const name = kind === "transfer" && cents < 0 ? "withdrawal" : kind;
  const after = t("moved.balance", { balance: money(balance) });
  const note = kind === "correction" && h("small", {}, t("moved.included"));
  return h(
    "li.entry.moved",
    {},
    h(
      "div.entry-head",
      {},
      h("h3", {}, t(`moved.${name}`, { coup })),
      h("time.quiet", { datetime: at }, moment(at)),
    ),
    h("ul.entry-bets", {}, h("li", {}, h("div", {}, after, note), signed(cents))),
  );
}

async function everyEntry(requests, onProgress) {
  const entries = [];
  let cursor = null;
  do {
    const page = await requests.query({ ask: "betting_list", cursor, limit: LARGEST_PAGE });
    entries.push(...page.entries);
    cursor = page.next;
    onProgress(entries.length);
  } while (cursor);
  return entries;
}

function downloadControl({ feed, account }) {
  const progress = h("span.quiet", { role: "status" });
  const button = h("button.button.small", { id: "download" }, t("bets.download"));
  const say = (text) => (progress.textContent = text);
  button.addEventListener("click", async () => {
    const { table, info } = feed.shown;
    const about = { table, player: account.player.name, currency: info.currency };
    button.disabled = true;
    try {
      const entries = await everyEntry(feed.requests, (count) => say(t("bets.fetched", { count })));
      download(`bets-${table}.csv`, "text/csv", bettingListCsv(entries, about));
      say("");
    } catch (error) {
      say(faultWords(error));
    }
    button.disabled = false;
  });
  return h("div.tools", {}, progress, button);
}

export function bettingListPage(game) {
  const { feed, account } = game;
  const title = h("h2", {}, t("bets.title"));
  if (!account.player) return { content: [title, h("p", {}, t("fault.not_signed_in"))] };
  const drawEntry = (entry) =>
    entry.entry === "coup" ? drawPlayed(entry, feed.requests) : drawMoved(entry);
  const list = paged(feed, () => ({ ask: "betting_list" }), "entries", drawEntry, "bets.none");
  const owner = h("p.quiet.owner", {}, h("bdi", {}, account.player.name));
  return {
    content: [
      h("div.page-head", {}, h("div", {}, title, owner), downloadControl(game)),
      list.element,
    ],
    refresh: list.refresh,
  };
}
