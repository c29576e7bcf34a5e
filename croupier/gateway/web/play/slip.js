// The player's slip, in three layers: what `stands` at the table, what was `sent` and has no answer
// yet, and the `draft` on the layout. Only the table's word makes a slip stand.
//
// A slip is kept in the tab's storage before it is sent, and is sent again under the same id until
// it is answered. It names the slip that it replaces, so it can never overwrite a newer one.

import { thisTab } from "../lib/storage.js";
import { isSameSlip } from "./bets.js";
import { refusalFacts } from "./refusals.js";
import { SlipNotice } from "./slip-notice.js";

const ANSWER_MS = 8000;
const RESEND_MS = 1000;
const MAX_UNDO = 200;

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const accountKey = ({ name, casino, currency }) =>
  casino ? JSON.stringify([casino, currency, name]) : name;

export class Slip {
  stands = null;
  sent = null;
  draft = null;

  #notice;
  #feed;
  #account;
  #notices;
  #key = null;
  #undo = [];
  /** The last slip known to stand in each of the last two coups played, the newest first. */
  #played = [];
  #timer = 0;
  #lastCoup = Infinity;
  #sentIds = new Set();

  constructor(feed, account, notices) {
    this.#feed = feed;
    this.#account = account;
    this.#notices = notices;
    this.#notice = new SlipNotice({ feed, account, notices, slip: this }, () => this.#save());
  }

  get confirmed() {
    return this.stands?.bets ?? [];
  }

  get bets() {
    return (this.draft ?? this.sent ?? this.stands)?.bets ?? [];
  }

  /** The bets of the last slip that played. */
  get previous() {
    return this.#played.find(({ coup }) => coup !== this.#feed.shown.coup)?.bets ?? [];
  }

  get canEdit() {
    const { player } = this.#account;
    const mayBet = Boolean(player) && !player.blocked && !player.debt;
    return mayBet && this.#feed.takesBets && this.#feed.shown.coup <= this.#lastCoup;
  }

  get canUndo() {
    return this.canEdit && this.#undo.length > 0;
  }

  get canConfirm() {
    return this.canEdit && this.draft !== null && this.sent === null;
  }

  edit(bets) {
    if (!this.canEdit || isSameSlip(bets, this.bets)) return;
    this.#undo = [...this.#undo, this.bets].slice(-MAX_UNDO);
    this.#setDraft(bets);
  }

  undo() {
    if (this.canUndo) this.#setDraft(this.#undo.pop());
  }

  confirm() {
    if (!this.canConfirm) return;
    this.sent = { ...this.draft, id: newId(), replaces: this.stands?.id ?? null, tries: 0 };
    this.#dropDraft();
    this.#notice.set(null);
    this.#send();
  }

  /** Says something of the coup on show: see `REMARKS` in slip-notice.js. */
  remark(kind, stake) {
    this.#notice.set({ kind, stake, coup: this.#feed.shown.coup });
  }

  stopAfter(coup) {
    this.#lastCoup = coup;
    if (this.draft?.coup > coup) this.#dropDraft();
    this.#save();
  }

  isOver(coup) {
    return coup !== this.#feed.shown.coup || ["idle", "closed"].includes(this.#feed.shown.phase);
  }

  take(message) {
    const isOurs = this.sent !== null && message.id === this.sent.id;
    if (message.type === "state") this.#takeState(message);
    else if (message.type === "betting_closed") this.#takeClose(message);
    else if (message.type === "result" || message.type === "void") this.#end(message.coup);
    else if (message.type === "slip") this.#takeOther(message, isOurs);
    else if (isOurs && message.type === "pending") this.#sendSoon();
    else if (isOurs && message.type === "accepted") this.#takeAcceptance(message);
    else if (isOurs && message.type === "refused") this.#takeRefusal(message);
    else if (message.type === "refused") this.#takeOtherRefusal(message);
    this.#save();
  }

  #setDraft(bets) {
    const base = (this.sent ?? this.stands)?.bets ?? [];
    this.draft = isSameSlip(bets, base) ? null : { coup: this.#feed.shown.coup, bets };
    this.#notices.clear("prison", "shoe");
    this.#notice.set(null);
  }

  #dropDraft() {
    this.draft = null;
    this.#undo = [];
  }

  #save() {
    const { sent, draft } = this;
    const notice = this.#notice.facts;
    if (this.#key) thisTab.set(this.#key, { sent, draft, played: this.#played, notice });
  }

  #load(key) {
    const kept = (key && thisTab.get(key)) ?? {};
    const { sent = null, draft = null, played = [], notice = null } = kept;
    [this.#key, this.sent, this.draft, this.#played] = [key, sent, draft, played];
    this.#notice.set(notice);
  }

  #remember({ coup, bets }) {
    const others = this.#played.filter((slip) => slip.coup !== coup);
    const slips = bets.length ? [{ coup, bets }, ...others] : others;
    this.#played = slips.sort((a, b) => b.coup - a.coup).slice(0, 2);
  }

  #send() {
    if (!this.sent || !this.#feed.isReady) return;
    const { id, coup, bets, replaces } = this.sent;
    this.sent.tries += 1;
    this.#sentIds.add(id);
    this.#save();
    this.#feed.send({ type: "bet", id, coup, bets, replaces });
    this.#sendIn(ANSWER_MS);
  }

  #sendSoon() {
    this.sent.isPending = true;
    this.#sendIn(RESEND_MS);
  }

  #sendIn(waitMs) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), waitMs);
  }

  #takeState({ table, player, phase, coup, cut_off }) {
    if (cut_off) return;
    const key = player ? `slip:${table}:${accountKey(player)}` : null;
    if (key !== this.#key) this.#load(key);
    this.stands = player?.slip ?? null;
    if (phase !== "idle" && phase !== "closed") this.#remember({ coup, bets: this.confirmed });
    this.#resolve(coup);
    if (phase !== "betting" || (this.draft && this.draft.coup !== coup)) this.#close();
  }

  #resolve(coup) {
    const { sent, stands } = this;
    if (!sent) return;
    const isOvertaken = sent.coup === coup && stands !== null && stands.id !== sent.replaces;
    if (sent.id === stands?.id || sent.answer?.type === "accepted") {
      this.sent = null;
      if (this.isOver(sent.coup)) this.#remember(sent);
    } else if (sent.answer) this.#refuse(sent.answer);
    else if (isOvertaken) this.#refuse({ code: "stale_slip" });
    else this.#send();
  }

  // The answer to a resent slip is the first answer over again, and its balance may be out of date.
  #askForTruth(answer) {
    clearTimeout(this.#timer);
    this.sent.answer = answer;
    this.#feed.refresh();
  }

  #takeAcceptance(answer) {
    if (this.sent.tries > 1) this.#askForTruth(answer);
    else this.#stand(this.sent, answer.balance);
  }

  #takeRefusal(answer) {
    const isResent = this.sent.tries > 1;
    if (isResent && (answer.code === "rate_limited" || !this.#feed.isReady)) this.#sendSoon();
    else if (isResent || answer.code === "stale_slip") this.#askForTruth(answer);
    else this.#refuse(answer);
  }

  // A casino's answer goes to all the player's connections, since the sender's may be gone.
  #takeOtherRefusal(answer) {
    if (!answer.id || this.#sentIds.has(answer.id)) return;
    this.#notice.set(refusalFacts(answer, this.#feed.shown.coup, this.#account));
  }

  #takeOther(slip, isOurs) {
    if (slip.id === this.stands?.id) return;
    this.#stand(slip, slip.balance);
    if (isOurs) return;
    this.#dropDraft();
    this.remark("changed");
  }

  #stand({ id, coup, bets }, balance) {
    this.stands = { id, coup, bets };
    this.#remember(this.stands);
    this.#account.setBalance(balance);
    if (this.sent?.id === id) this.sent = null;
  }

  #refuse({ code, message }) {
    const { coup, bets } = this.sent;
    const { shown } = this.#feed;
    this.sent = null;
    if (code === "betting_closed") {
      if (this.draft?.coup === coup) this.#dropDraft();
      this.#notice.set({ kind: "late", coup });
      return;
    }
    if (code === "stale_slip") this.#dropDraft();
    else if (shown.phase === "betting" && shown.coup === coup) this.draft ??= { coup, bets };
    this.#notice.set(refusalFacts({ code, message }, coup, this.#account));
  }

  #takeClose({ coup }) {
    this.#notice.bettingClosed(coup);
    this.#close();
  }

  #close() {
    if (this.draft) this.#notice.leftUnconfirmed(this.draft.coup);
    this.#dropDraft();
  }

  #end(coup) {
    if (this.draft?.coup === coup) this.#dropDraft();
    if (this.stands?.coup === coup) this.stands = null;
  }
}
