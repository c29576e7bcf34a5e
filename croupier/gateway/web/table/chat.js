// The form in which a player writes to the table, and what became of their line.

import { byId, setEnabled, setText } from "../lib/dom.js";
import { msg, t } from "../lib/language.js";

const MAX_CHARACTERS = 200;
const MAX_ID = 1e15;
const UNCONFIRMED = msg("The table did not confirm it. Send it again: it will not be shown twice.");
const OUTCOMES = {
  sending: msg("Sending…"),
  delivered: msg("Delivered to the table."),
  empty_text: msg("Write something first."),
  too_long: msg("Not sent: that is more than {count} characters."),
  rate_limited: msg("Not sent: too many messages. Wait a few seconds."),
  muted: msg("A supervisor has muted you, so you cannot write here. You can still bet."),
  unmuted: msg("You may write again."),
  not_signed_in: msg("Not sent: sign in again to write."),
  chat_off: msg("Not sent: this table has no chat."),
  bad_chat: msg("Not sent: the table could not read it."),
};
const CALM = ["sending", "delivered", "unmuted"];

const segmenter = Intl.Segmenter && new Intl.Segmenter();
const lengthOf = (text) => [...(segmenter?.segment(text) ?? text)].length;

export function mountChat({ feed, account }) {
  const [panel, form, box, send, count, status] = ["", "-form", "-text", "-send", "-count", "-status"].map(
    (part) => byId(`chat${part}`),
  );
  const typed = () => (box.value.toWellFormed?.() ?? box.value).trim();
  let outcome = null;
  let wasMuted = false;
  /** A line keeps its id until it is delivered, so that sending it again is safe. */
  let unconfirmed = null;

  async function submit(event) {
    event.preventDefault();
    const text = typed();
    if (send.ariaDisabled === "true") return;
    if (!text) return settle("empty_text");
    if (lengthOf(text) > MAX_CHARACTERS) return settle("too_long");
    if (unconfirmed?.text !== text) unconfirmed = { text, id: Math.floor(Math.random() * MAX_ID) };
    settle("sending");
    try {
      await feed.requests.chat(unconfirmed);
    } catch (error) {
      return settle(error.code);
    }
    unconfirmed = null;
    if (typed() === text) box.value = "";
    settle("delivered");
  }

  function settle(code) {
    outcome = code;
    draw();
  }

  function draw() {
    panel.hidden = !(account.player && feed.live?.info.chat);
    const isMuted = Boolean(account.player?.muted);
    if (wasMuted && !isMuted) outcome = "unmuted";
    wasMuted = isMuted;
    const shown = isMuted ? "muted" : outcome;
    const length = lengthOf(typed());
    setText(count, `${length} / ${MAX_CHARACTERS}`);
    box.setAttribute("aria-invalid", length > MAX_CHARACTERS);
    box.readOnly = isMuted;
    setEnabled(send, !isMuted && outcome !== "sending");
    setText(status, shown ? t(OUTCOMES[shown] ?? UNCONFIRMED, { count: MAX_CHARACTERS }) : "");
    status.classList.toggle("is-fault", !CALM.includes(shown));
  }

  form.addEventListener("submit", submit);
  box.addEventListener("input", () => settle(outcome === "sending" ? outcome : null));
  // Ctrl+Enter, which elsewhere sends a message, would confirm the slip.
  form.addEventListener("keydown", (event) => event.stopPropagation());
  return draw;
}
