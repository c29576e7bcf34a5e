// The player's page: joins the feed to the player's slip and account, and redraws on each change.

import { mountRows } from "./draw/rows.js";
import { Feed } from "./feed/feed.js";
import { Renewal } from "./feed/renewal.js";
import { chosenTable } from "./lib/address.js";
import { CasinoPage } from "./lib/casino-page.js";
import { byId } from "./lib/dom.js";
import { useCurrency } from "./lib/format.js";
import { offerOtherLanguages, settleLanguage } from "./lib/language.js";
import { reloadOnNewToken, takeToken, token } from "./lib/sign-in.js";
import { mountPages } from "./pages/pages.js";
import { Account } from "./play/account.js";
import { usePayTable, useUnit } from "./play/bets.js";
import { watchCasinoBalance } from "./play/casino-balance.js";
import { KeptNotices } from "./play/kept-notices.js";
import { Moves } from "./play/moves.js";
import { takeNews } from "./play/news.js";
import { Notices } from "./play/notices.js";
import { Rounds } from "./play/rounds.js";
import { noteCommitment } from "./play/shoe.js";
import { Slip } from "./play/slip.js";
import { drawBalanceNote } from "./table/balance-note.js";
import { mountChat } from "./table/chat.js";
import { mountDock } from "./table/dock.js";
import { listenToKeys } from "./table/keys.js";
import { mountLayout } from "./table/layout.js";
import { mountMessages } from "./table/messages.js";
import { drawSeat } from "./table/seat.js";
import { drawSide } from "./table/side.js";
import { mountSpeech } from "./table/speech.js";
import { drawHeadline, drawOutcome, mountCountdown } from "./table/status.js";
import { mountVideo } from "./table/video.js";
import { drawWallet } from "./table/wallet.js";
import { Picture } from "./video/picture.js";

const TICK_MS = 200;

takeToken();
const delayMs = () => picture.delayMs;
const feed = new Feed({ token, delayMs }, { shown: take, changed: draw, heard });
const picture = new Picture(feed, draw);
const renewal = new Renewal(feed, draw);
const notices = new Notices();
const account = new Account(feed, notices, draw);
const slip = new Slip(feed, account, notices);
const casinoPage = new CasinoPage({
  refresh_balance: () => game.refreshBalance(),
  stop: act(() => game.rounds.stop()),
  resume: act(() => game.rounds.resume()),
});
const game = { feed, renewal, notices, account, slip, casinoPage, act, hasOtherTables: false };
game.picture = picture;
game.keptNotices = new KeptNotices(game);
game.moves = new Moves(game);
game.rounds = new Rounds(game);
game.refreshBalance = watchCasinoBalance(game);

settleLanguage();
const pages = mountPages(game);
const drawRows = mountRows(byId("rows"));
const parts = [
  () => game.rounds.report(),
  drawHeadline,
  () => drawRows(feed.shown),
  mountCountdown(feed),
  mountLayout(game),
  mountDock(game),
  mountVideo(game),
  drawOutcome,
  mountMessages(game),
  drawWallet,
  drawSide,
  mountChat(game),
  drawSeat,
  drawBalanceNote,
  pages.draw,
  mountSpeech(game),
];

function useTerms({ info }) {
  const { currency, unit, casino } = account.terms;
  useCurrency(currency, { isAtCasino: Boolean(casino) });
  useUnit(unit);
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

/** For what need not wait for the video. */
function heard(message) {
  renewal.take(message);
  if (message.type === "state") settleLanguage(message.info.language);
}

function take(message) {
  useTerms(feed.live);
  if (message.type === "state") casinoPage.greet(message.info, message.table);
  takeNews(message, notices);
  noteCommitment(message, feed);
  account.take(message);
  slip.take(message);
  game.keptNotices.take(message);
  pages.take(message);
}

async function offerLobby() {
  const tables = await (await fetch("tables")).json();
  game.hasOtherTables = tables.length > 1;
  draw();
}

listenToKeys(game);
reloadOnNewToken();
offerOtherLanguages(draw);
setInterval(() => feed.msLeft === null || draw(), TICK_MS);
if (chosenTable) offerLobby().catch(() => {});
draw();
