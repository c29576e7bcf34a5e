// The betting list: each of the player's bets and transfers, back to the first.

import { drawPastRows } from "../draw/results.js";
import { download, h } from "../lib/dom.js";
import { moment, money, signOf, signedMoney } from "../lib/format.js";
import { msg, t, tn } from "../lib/language.js";
import { betName } from "../lib/names.js";
import { bettingListCsv } from "./csv.js";
import { askAbout } from "./dispute.js";
import { coupHeading, faultWords, paged } from "./parts.js";

const LARGEST_PAGE = 200;
const FATES = {
  won: msg("Won"),
  lost: msg("Lost"),
  push: msg("Tie: returned"),
  halved: msg("31–31: half returned"),
  insured: msg("31–31: saved by insurance"),
  prison: msg("31–31: to prison"),
  void: msg("Void: returned"),
};
const RELEASES = {
  waiting: msg("31–31: waiting in prison"),
  freed: msg("31–31: to prison, freed by coup {coup}"),
  forfeited: msg("31–31: to prison, lost in coup {coup}"),
  surrendered: msg("31–31: to prison, half returned on cashing out"),
};
const CASINO_RELEASES = { ...RELEASES, surrendered: msg("31–31: to prison, surrendered for half") };
const MOVEMENTS = {
  transfer: msg("Money in"),
  withdrawal: msg("Money out"),
  cash_out: msg("Cash-out"),
  adjustment: msg("Adjustment"),
  correction: msg("Coup {coup} settled again"),
};

const signed = (cents) => h("b.signed", { "data-sign": signOf(cents) }, signedMoney(cents));

function drawBet(bet, releases) {
  const { release } = bet;
  const fate = release ? t(releases[release.fate], release) : t(FATES[bet.fate]);
  const premium = bet.premium > 0 && t("insurance {premium}", { premium: money(bet.premium) });
  const what = t("{stake} on {side}", { stake: money(bet.stake), side: betName(bet) });
  const detail = [fate, premium].filter(Boolean).join(" · ");
  return h("li", {}, h("div", {}, what, h("small", {}, detail)), signed(bet.net));
}

function disputeControl({ coup: { coup }, disputed }, requests) {
  const queried = () =>
    h("p.queried", { tabindex: -1 }, t("✓ Your query was sent to the supervisor."));
  if (disputed) return queried();
  const button = h(
    "button.link",
    { "aria-label": `${t("Query this coup")} (${coup})` },
    t("Query this coup"),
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

function drawPlayed(entry, requests, isAtCasino) {
  const bets = entry.bets.map((bet) => drawBet(bet, isAtCasino ? CASINO_RELEASES : RELEASES));
  const total =
    entry.bets.length > 1 && h("li.sum", {}, h("div", {}, t("Your net")), signed(entry.net));
  return h(
    "li.entry",
    { "data-coup": entry.coup.coup },
    coupHeading(entry.coup),
    drawPastRows(entry.coup) ?? h("div"),
    h(
      "div",
      {},
      h("ul.entry-bets", {}, bets, total),
      disputeControl(entry, requests),
    ),
  );
}

/** The table has no record of what a casino's player then had. */
function drawMoved({ kind, at, cents, balance, coup }, isAtCasino) {
  const name = kind === "transfer" && cents < 0 ? "withdrawal" : kind;
  const after = !isAtCasino && t("Balance after: {balance}", { balance: money(balance) });
  const title = isAtCasino && kind === "cash_out" ? msg("Stake in prison surrendered") : MOVEMENTS[name];
  const note = kind === "correction" && h("small", {}, t("The bets listed already include this."));
  return h(
    "li.entry.moved",
    {},
    h(
      "div.entry-head",
      {},
      h("h3", {}, t(title, { coup })),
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
  const button = h("button.button.small", { id: "download" }, t("Download CSV"));
  const say = (text) => (progress.textContent = text);
  button.addEventListener("click", async () => {
    const { table } = feed.shown;
    const { player, isAtCasino } = account;
    const about = { table, player: player.name, currency: player.currency, isAtCasino };
    button.disabled = true;
    try {
      const entries = await everyEntry(feed.requests, (count) =>
        say(tn("{count} entry fetched", "{count} entries fetched", count)),
      );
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
  const title = h("h2", {}, t("Betting list"));
  if (!account.player) return { content: [title, h("p", {}, t("Sign in to see your bets."))] };
  const { isAtCasino } = account;
  const drawEntry = (entry) =>
    entry.entry === "coup"
      ? drawPlayed(entry, feed.requests, isAtCasino)
      : drawMoved(entry, isAtCasino);
  const list = paged(
    feed,
    () => ({ ask: "betting_list" }),
    "entries",
    drawEntry,
    isAtCasino ? t("You have no bets yet.") : t("You have no bets or transfers yet."),
  );
  const owner = h("p.quiet.owner", {}, h("bdi", {}, account.shownName));
  return {
    content: [
      h("div.page-head", {}, h("div", {}, title, owner), downloadControl(game)),
      list.element,
    ],
    refresh: list.refresh,
  };
}
