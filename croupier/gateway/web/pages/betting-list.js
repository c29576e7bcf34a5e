// The betting list: the slip in play, then each of the player's coups and transfers.

import { download, h, setEnabled } from "../lib/dom.js";
import { t, tn } from "../lib/language.js";
import { betSearch } from "./bet-search.js";
import { bettingListCsv } from "./csv.js";
import { drawEntry } from "./entries.js";
import { faultWords, isBusy, paged } from "./parts.js";

const LARGEST_PAGE = 200;

const entriesOf = ({ in_play, entries }) => (in_play ? [in_play, ...entries] : entries);

async function everyEntry(requests, onProgress) {
  const entries = [];
  let cursor = null;
  do {
    const page = await requests.query({ ask: "betting_list", cursor, limit: LARGEST_PAGE });
    entries.push(...entriesOf(page));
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
    if (isBusy(button)) return;
    const { table } = feed.shown;
    const { player } = account;
    const about = { table, player: player.name, currency: player.currency };
    setEnabled(button, false);
    try {
      const entries = await everyEntry(feed.requests, (count) =>
        say(tn("{count} entry fetched", "{count} entries fetched", count)),
      );
      download(`bets-${table}.csv`, "text/csv", bettingListCsv(entries, about));
      say("");
    } catch (error) {
      say(faultWords(error));
    }
    setEnabled(button, true);
  });
  return h("div.tools", {}, progress, button);
}

export function bettingListPage(game) {
  const { feed, account } = game;
  const title = h("h2", {}, t("Betting list"));
  if (!account.player) return { content: [title, h("p", {}, t("Sign in to see your bets."))] };
  const search = betSearch(() => list.restart());
  const actions = {
    requests: feed.requests,
    refresh: () => list.refresh(),
    showCoup: (coup) => search.showCoup(coup).then(() => list.reveal(search.element)),
  };
  const ifEmpty = () => {
    if (search.isActive()) return t("Nothing of yours matches this search.");
    return account.isAtCasino ? t("You have no bets yet.") : t("You have no bets or transfers yet.");
  };
  const list = paged(feed, {
    question: () => ({ ask: "betting_list", ...search.terms() }),
    itemsOf: entriesOf,
    drawItem: (entry) => drawEntry(entry, actions),
    ifEmpty,
  });
  const owner = h("p.quiet.owner", {}, h("bdi", {}, account.shownName));
  return {
    content: [
      h("div.page-head", {}, h("div", {}, title, owner), downloadControl(game)),
      search.element,
      list.element,
    ],
    refresh: list.refresh,
  };
}
