// The pages behind the tabs. Each is built when it is opened, and kept up to date while it is.

import { byId, h, put } from "../lib/dom.js";
import { language } from "../lib/language.js";
import { archivePage } from "./archive.js";
import { bettingListPage } from "./betting-list.js";
import { helpPage } from "./help.js";
import { shoePage } from "./shoe.js";

const PAGES = { bets: bettingListPage, archive: archivePage, help: helpPage, shoe: shoePage };
const NEWS = [
  ...["state", "result", "void", "shoe_changed", "shoe_revealed"],
  ...["accepted", "slip", "settled", "balance", "notice"],
];
// Keeps a whole table of players from asking at the same moment.
const REFRESH_MS = 1500;

function wantedPage() {
  const name = location.hash.slice(1);
  return Object.hasOwn(PAGES, name) ? name : "table";
}

export function mountPages(game) {
  const element = byId("page");
  let page = null;
  let builtFor = null;
  let timer = 0;

  function draw() {
    const name = wantedPage();
    const isJoined = Boolean(game.feed.shown);
    const facts = JSON.stringify([name, language(), isJoined, game.account.player?.name]);
    if (facts === builtFor) return;
    builtFor = facts;
    document.body.dataset.page = name;
    for (const tab of byId("tabs").querySelectorAll("a")) {
      tab.setAttribute("aria-current", tab.hash === `#${name}` ? "page" : "false");
    }
    page = name !== "table" && isJoined ? PAGES[name](game) : null;
    element.hidden = !page;
    put(element, page && h("div", {}, page.content));
  }

  function take({ type }) {
    if (NEWS.includes(type) && page) timer ||= setTimeout(refresh, REFRESH_MS * Math.random());
  }

  function refresh() {
    timer = 0;
    page?.refresh?.();
  }

  addEventListener("hashchange", () => {
    draw();
    scrollTo(0, 0);
  });
  return { draw, take };
}
