// The notices that the table keeps for the player until they have seen them, on any device.

import { resultWords } from "../draw/results.js";
import { signedMoney } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { topicOfCoup, voidWords } from "./news.js";

const VERDICTS = {
  upheld: msg("Your query about coup {coup} was upheld."),
  rejected: msg("Your query about coup {coup} was rejected."),
};

function differenceWords({ difference }, { isAtCasino }) {
  if (!difference) return t("It makes no difference to your balance.");
  const values = { cents: signedMoney(difference) };
  // A casino may refuse to take it from the balance.
  return isAtCasino ? t("The difference is {cents}.", values) : t("{cents} to your balance.", values);
}

function resultsWords({ before, after }) {
  if (!before) return null;
  return t("Before: {before}. Now: {after}.", {
    before: resultWords(before),
    after: resultWords(after),
  });
}

const changeWords = (notice, account) =>
  [differenceWords(notice, account), resultsWords(notice)].filter(Boolean).join(" ");

/** What happened, and what it means for them: short enough for the smallest screen. */
function sentencesOf(notice, account, voided) {
  const { kind, coup, verdict, text, count } = notice;
  if (kind === "corrected")
    return [t("Coup {coup} was corrected.", { coup }), changeWords(notice, account)];
  if (kind === "voided") return [voidWords(voided ?? notice), changeWords(notice, account)];
  if (kind === "answered") return [t(VERDICTS[verdict], { coup }), t("“{text}”", { text })];
  if (kind !== "earlier") return [t("There is news of coup {coup}: see My bets.", { coup })];
  return [t("Earlier notices: {count}. See My bets.", { count }), differenceWords(notice, account)];
}

export class KeptNotices {
  #game;
  #kept = [];
  /** Dismissed here, which the table has yet to confirm. */
  #dismissed = new Set();
  /** The last `void`, which alone gives its cause. */
  #voided = null;

  constructor(game) {
    this.#game = game;
  }

  /** The newest first. */
  get all() {
    return this.#kept
      .filter(({ id }) => !this.#dismissed.has(id))
      .reverse()
      .map((notice) => {
        const voided = this.#voided?.coup === notice.coup ? this.#voided : null;
        return { ...notice, sentences: sentencesOf(notice, this.#game.account, voided) };
      });
  }

  dismiss(id) {
    this.#dismissed.add(id);
    this.#game.feed.send({ type: "seen", id });
  }

  take(message) {
    const { type, id, notice } = message;
    if (type === "void") this.#voided = message;
    else if (type === "state" && !message.cut_off) {
      this.#keep(message.player?.notices ?? []);
      for (const dismissed of this.#dismissed) this.dismiss(dismissed);
    } else if (type === "notice") this.#keep([...this.#without(notice.id), notice]);
    else if (type === "notice_seen") this.#keep(this.#without(id));
  }

  #without(id) {
    return this.#kept.filter((notice) => notice.id !== id);
  }

  #keep(notices) {
    this.#kept = notices;
    this.#dismissed = new Set(notices.map(({ id }) => id).filter((id) => this.#dismissed.has(id)));
    // The player's own notice says all that the public news of the same change does.
    for (const notice of notices) this.#game.notices.clear(topicOfCoup(notice));
  }
}
