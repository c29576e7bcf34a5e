// The notices on show, the most pressing first, and under them the line that says what to do next.

import { byId, h, redraw, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { drawExit, exitOf } from "../lib/links.js";
import { conditions, hint } from "../play/conditions.js";

const TONES = ["warning", "kept", "info"];
/** What stays in view when a notice too long for the list is scrolled on. */
const LINE_PX = 16;

function noticesOf(game) {
  const { notices, keptNotices } = game;
  const news = notices.all
    .reverse()
    .map((notice) => ({ ...notice, dismiss: () => notices.clear(notice.topic) }));
  const passing = [...news, ...conditions(game)].map((notice) => ({
    ...notice,
    // A screen reader is then told only of the sentence that is new.
    sentences: notice.words().split(/(?<=\.) /),
    exit: notice.link && exitOf(notice.link, game.feed.live?.info, game.casinoPage),
  }));
  const kept = keptNotices.all.map(({ id, kind, sentences }) => ({
    topic: kind,
    key: id,
    tone: "kept",
    sentences,
    dismiss: () => keptNotices.dismiss(id),
  }));
  return [...passing, ...kept].sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone));
}

/** A browser would end a line between a sign and its amount. */
const withWholeAmounts = (text) =>
  text.split(/([+−][^ ]{1,24})/).map((part, index) => (index % 2 ? h("b", {}, part) : part));

function drawNotice({ topic, key, tone, sentences, exit, dismiss }, { act, casinoPage }) {
  const spoken = sentences.map((text) => [
    h("span", { "data-spoken": true }, withWholeAmounts(text)),
    " ",
  ]);
  return h(
    "div.notice",
    { "data-tone": tone, "data-topic": topic, "data-key": key },
    h("p", {}, spoken),
    exit && drawExit(exit, casinoPage),
    dismiss && h("button.cross", { "aria-label": t("Dismiss"), onclick: act(dismiss) }, "×"),
  );
}

/** What has no room is scrolled to, and a button says that there is more. */
function mountMore(list) {
  const button = byId("more-notices");
  const isAtEnd = () => list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
  function draw() {
    button.hidden = list.scrollHeight <= list.clientHeight + 1;
    list.tabIndex = button.hidden ? -1 : 0;
    setText(button, isAtEnd() ? "▲" : "▼");
  }
  function turn() {
    const { scrollTop, clientHeight, children } = list;
    const firstCut = [...children].find(
      (notice) => notice.offsetTop + notice.offsetHeight > scrollTop + clientHeight + 1,
    );
    if (isAtEnd()) list.scrollTop = 0;
    else if (firstCut.offsetTop > scrollTop + 1) list.scrollTop = firstCut.offsetTop;
    else list.scrollTop += clientHeight - LINE_PX;
  }
  button.addEventListener("click", turn);
  list.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(list);
  return draw;
}

export function mountMessages(game) {
  const list = byId("notice-list");
  const drawMore = mountMore(list);
  return () => {
    const shown = noticesOf(game);
    const next = hint(game);
    setText(byId("hint"), next ? next.words() : "");
    byId("hint").classList.toggle("is-good", next?.tone === "good");
    redraw(list, shown, () => {
      list.scrollTop = 0;
      requestAnimationFrame(drawMore);
      return shown.map((notice) => drawNotice(notice, game));
    });
  };
}
