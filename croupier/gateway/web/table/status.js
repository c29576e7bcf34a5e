// The croupier's call, what it means, the countdown, and the last coup's outcome.

import { drawTags, resultWords } from "../draw/results.js";
import { lastCoup } from "../feed/view.js";
import { byId, h, redraw, setText } from "../lib/dom.js";
import { signOf, signedMoney } from "../lib/format.js";
import { msg, t } from "../lib/language.js";

const URGENT_MS = 5000;
const PHASES = {
  betting: msg("Place your bets, then confirm"),
  dealing: msg("Betting is closed"),
  dealt: msg("The croupier is checking the cards"),
};

/** In a late picture the croupier still seems to be taking bets after the close. */
function lateWords(feed, { secondsLate: seconds }) {
  if (!seconds) return null;
  return feed.msLeft === null
    ? t("Picture {seconds} s late: bet early", { seconds })
    : t("Picture {seconds} s late: go by the countdown", { seconds });
}

/** `call` is French whatever the language, as it is at the table. */
export function headline({ feed, picture }) {
  const { shown } = feed;
  if (!shown)
    return {
      title: feed.link === "joining" ? t("Waiting for the picture…") : t("Joining the table…"),
    };
  const { phase } = feed;
  const last = lastCoup(shown);
  const about = (coup, words) => `${t("Coup {coup}", { coup })} · ${words}`;
  if (phase === "closed") return { title: t("Table closed") };
  if (feed.live.paused && phase !== "idle") {
    return { title: t("Table paused"), detail: t("Coup {coup}", shown) };
  }
  if (phase !== "idle") {
    const call = phase === "betting" ? "Faites vos jeux" : "Rien ne va plus";
    const isUnattended = phase === "dealt" && shown.info.mode === "timed";
    const warning = phase === "betting" && picture && lateWords(feed, picture);
    const words = warning || t(isUnattended ? PHASES.dealing : PHASES[phase]);
    return { call, detail: about(shown.coup, words), isWarning: Boolean(warning) };
  }
  if (!last) return { title: t("Waiting for the first coup") };
  if (last.status === "void") return { title: t("Coup void"), detail: t("Coup {coup}", last) };
  return { call: last.call, detail: about(last.coup, resultWords(last)) };
}

export function drawHeadline(game) {
  const { call, title, detail = "", isWarning = false } = headline(game);
  setText(byId("call"), call ?? title);
  byId("call").lang = call ? "fr" : document.documentElement.lang;
  setText(byId("detail"), detail);
  byId("detail").classList.toggle("is-warning", isWarning);
}

export function mountCountdown(feed) {
  const element = byId("countdown");
  let [coup, longestMs] = [0, 1];
  return () => {
    const { msLeft, shown } = feed;
    element.hidden = msLeft === null;
    if (msLeft === null) return;
    if (coup !== shown.coup) [coup, longestMs] = [shown.coup, shown.info.betting_ms || 1];
    longestMs = Math.max(longestMs, msLeft);
    element.style.setProperty("--left", (msLeft / longestMs).toFixed(3));
    element.classList.toggle("is-urgent", msLeft <= URGENT_MS);
    setText(element, String(Math.ceil(msLeft / 1000)));
  };
}

export function netOf({ feed, account }) {
  const last = feed.shown && lastCoup(feed.shown);
  return last && account.settled?.coup === last.coup ? account.settled.net : null;
}

export function drawOutcome(game) {
  const last = game.feed.shown && lastCoup(game.feed.shown);
  const net = netOf(game);
  redraw(byId("outcome"), [last, net], () => [
    last && [h("span.quiet", {}, t("Coup {coup}", last)), ...drawTags(last)],
    net !== null &&
      h(
        "span.net",
        { "data-sign": signOf(net) },
        `${t("Your net")} `,
        h("b", { id: "net" }, signedMoney(net)),
      ),
  ]);
}
