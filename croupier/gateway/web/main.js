// The player's page: joins the feed to the player's slip and account, and redraws on each change.

import { mountRows } from "./draw/rows.js";
import { Feed } from "./feed/feed.js";
import { chosenTable, takeToken, tokenInAddress } from "./lib/address.js";
import { byId } from "./lib/dom.js";
import { useCurrency } from "./lib/format.js";
import { offerOtherLanguages, settleLanguage } from "./lib/language.js";
import { mountPages } from "./pages/pages.js";
import { Account } from "./play/account.js";
import { usePayTable } from "./play/bets.js";
import { Moves } from "./play/moves.js";
import { takeNews } from "./play/news.js";
import { Notices } from "./play/notices.js";
import { noteCommitment } from "./play/shoe.js";
import { Slip } from "./play/slip.js";
import { mountDock } from "./table/dock.js";
import { mountLayout } from "./table/layout.js";
import { drawMessages } from "./table/messages.js";
import { drawSide } from "./table/side.js";
import { mountSpeech } from "./table/speech.js";
import { drawHeadline, drawOutcome, mountCountdown } from "./table/status.js";
import { mountVideo } from "./table/video.js";
import { drawWallet } from "./table/wallet.js";

const TICK_MS = 200;

const feed = new Feed({ token: takeToken() }, { shown: take, changed: draw });
const notices = new Notices();
const account = new Account(feed, notices, draw);
const slip = new Slip(feed, account, notices);
const game = { feed, notices, account, slip, act };
game.moves = new Moves(game);

settleLanguage();
const pages = mountPages(game);
const drawRows = mountRows(byId("rows"));
const parts = [
  () => drawHeadline(feed),
  () => drawRows(feed.shown),
  mountCountdown(feed),
  mountLayout(game),
  mountDock(game),
  mountVideo(game),
  mountSpeech(game),
  drawOutcome,
  drawMessages,
  drawWallet,
  drawSide,
  pages.draw,
];

function useTerms({ info }) {
  useCurrency(info.currency);
  usePayTable(info.pay_table);
}

function draw() {
  if (feed.live) useTerms(feed.live);
  for (const drawPart of parts) drawPart(game);
}

/** Makes an event handler of something that the player does. */
function act(action) {
  return (event) => {
    action(event);
    draw();
  };
}

function take(message) {
  useTerms(feed.live);
  if (message.type === "state") settleLanguage(message.info.language);
  takeNews(message, notices);
  noteCommitment(message, feed);
  account.take(message);
  slip.take(message);
  pages.take(message);
}

async function offerLobby() {
  const tables = await (await fetch("tables")).json();
  byId("lobby-link").hidden = tables.length < 2;
}

// A new link opened in the same tab changes only the fragment, and may be another player's.
addEventListener("hashchange", () => {
  if (tokenInAddress() === null) return;
  takeToken();
  location.reload();
});
offerOtherLanguages(draw);
setInterval(() => feed.msLeft === null || draw(), TICK_MS);
if (chosenTable) offerLobby().catch(() => {});
draw();
