// The notices on show: what is the case now, what has just happened, or else what to do next.

import { byId, h, redraw } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { t } from "../lib/language.js";
import { costOf, isEven } from "../play/bets.js";

const note = (topic, tone, link = null, values = {}) => ({
  topic,
  tone,
  link,
  words: () => t(`now.${topic}`, values),
});

function aboutTheLink({ feed }) {
  if (feed.link === "lost") return note(feed.live ? "lost" : "unreachable", "warning");
  if (feed.live?.cut_off) return note("cut_off", "warning");
  return feed.live?.stopped ? note("stopped", "warning") : null;
}

function aboutThePlayer({ feed, account: { player }, slip }) {
  if (feed.signInFault) return note(feed.signInFault, "warning", "login");
  if (!player) return feed.isReady ? note("watching", "info", "login") : null;
  if (player.blocked) return note("blocked", "warning");
  if (player.balance < 0) return note("negative", "warning", "cashier");
  if (player.balance + costOf(slip.confirmed) < feed.shown.limits.min && !slip.sent) {
    return note("empty", "warning", "cashier");
  }
  return player.cap && slip.canEdit ? note("cap", "info", null, { cap: money(player.cap) }) : null;
}

function conditions(game) {
  const { feed, slip } = game;
  return [
    aboutTheLink(game),
    slip.sent && (slip.sent.isPending || !feed.isReady) && note("pending", "warning"),
    feed.live?.paused && note("paused", "warning"),
    feed.shown?.phase === "closed" && note("closed", "info"),
    feed.live?.manual && note("manual", "info"),
    feed.live?.apres_off && slip.canEdit && note("apres_off", "info"),
    feed.shown && aboutThePlayer(game),
  ].filter(Boolean);
}

function hint({ slip }) {
  const cost = costOf(slip.confirmed);
  if (slip.sent) return note("sending", "hint");
  if (!slip.draft && cost) return note("confirmed", "good", null, { cost: money(cost) });
  if (!slip.canEdit) return null;
  if (!slip.draft) return note("choose", "hint");
  if (!slip.bets.length) return note("withdraw", "hint");
  return note(slip.bets.some(isEven) ? "unconfirmed" : "needs_even", "hint");
}

function addressOf(link, info) {
  return { login: info?.login_url, cashier: info?.cashier_url }[link];
}

export function drawMessages(game) {
  const { notices, feed } = game;
  const news = notices.all.map((notice) => ({ ...notice, isNews: true }));
  const all = [...conditions(game), ...news];
  const shown = (all.length ? all : [hint(game)].filter(Boolean)).map((notice) => ({
    ...notice,
    text: notice.words(),
    href: addressOf(notice.link, feed.live?.info),
  }));
  const dismiss = (topic) => game.act(() => notices.clear(topic));
  redraw(byId("notices"), shown, () =>
    shown.map(({ topic, tone, text, link, href, isNews }) =>
      h(
        "div.notice",
        { "data-tone": tone, "data-topic": topic },
        h("p", {}, text),
        href && h("a.button.small", { href, rel: "noreferrer" }, t(`link.${link}`)),
        isNews && h("button.cross", { "aria-label": t("dismiss"), onclick: dismiss(topic) }, "×"),
      ),
    ),
  );
}
