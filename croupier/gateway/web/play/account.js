// The player's money, and what the last coup did to it. Every figure comes from the table.

import { lastCoup } from "../feed/view.js";
import { session } from "../lib/sign-in.js";
import { prisonWords } from "./prison.js";

const ENTRIES_TO_RECALL = 20;

/** What a coup did to the balance, from the betting list. Null if the player had no part in it. */
function netIn(entries, coup) {
  const amounts = entries.flatMap((entry) =>
    (entry.bets ?? []).flatMap((bet) => [
      ...(entry.coup.coup === coup ? [bet.returned - bet.stake - bet.premium] : []),
      ...(bet.release?.coup === coup ? [bet.release.returned] : []),
    ]),
  );
  return amounts.length ? amounts.reduce((sum, cents) => sum + cents) : null;
}

export class Account {
  /** Null for a watcher. */
  player = null;
  /** `{coup, net}` of the last coup that concerned this player. */
  settled = null;

  #feed;
  #notices;
  #changed;

  constructor(feed, notices, changed) {
    this.#feed = feed;
    this.#notices = notices;
    this.#changed = changed;
  }

  get isAtCasino() {
    return Boolean(this.player?.casino);
  }

  get shownName() {
    return this.player ? session().nickname || this.player.name : "";
  }

  /** `{currency, unit, limits}`: the player's own, or for a watcher the table's. */
  get terms() {
    const { live } = this.#feed;
    return this.player ?? live?.player ?? (live && { ...live.info, limits: live.limits });
  }

  /** While the balance is not known, it is for the casino to say. */
  covers(cents) {
    return this.player.balance === null || cents <= this.player.balance;
  }

  setBalance(balance) {
    this.player = { ...this.player, balance };
  }

  take(message) {
    if (message.type === "state" && !message.cut_off) {
      this.player = message.player ?? null;
      this.#recall();
    } else if (this.player && message.type === "balance") {
      const { balance, prison, blocked, debt = 0 } = message;
      this.player = { ...this.player, balance, prison, blocked, debt };
    } else if (this.player && message.type === "muted") {
      this.player = { ...this.player, muted: message.on };
    } else if (this.player && message.type === "settled") this.#settle(message);
  }

  #settle({ coup, net, balance, prison = [], cap = null, cap_stakes = [], difference = null }) {
    const before = this.player.prison;
    this.player = { ...this.player, balance, prison, cap, cap_stakes };
    if (coup >= (this.settled?.coup ?? 0)) this.settled = { coup, net };
    if (difference === null) this.#explainPrison(coup, before);
    // Through prison, a correction can change the net of a later coup, which may be on show.
    else if (difference && coup < this.settled.coup) this.#recall();
  }

  #explainPrison(coup, before) {
    const words = prisonWords(this.#feed, this, coup, before);
    if (words()) this.#notices.post("prison", "info", words);
  }

  // `settled` is not sent again after a drop or a reload, so the net is looked up.
  async #recall() {
    const last = lastCoup(this.#feed.shown);
    if (!this.player || !last) return;
    const query = { ask: "betting_list", limit: ENTRIES_TO_RECALL };
    const known = this.settled;
    const page = await this.#feed.requests.query(query).catch(() => null);
    const net = page && netIn(page.entries, last.coup);
    if (net === null || this.settled !== known) return;
    this.settled = { coup: last.coup, net };
    this.#changed();
  }
}
