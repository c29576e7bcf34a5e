// A player's queries about a coup: the dialog that sends one, and what became of each.

import { byId, h, setEnabled } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { faultWords, isBusy } from "./parts.js";

const MAX_TEXT = 500;
const LEGIBLE = /[^\p{Z}\p{C}]/u;
const STATES = {
  open: msg("Your query was sent to the supervisor, and awaits an answer."),
  upheld: msg("Your query was upheld."),
  rejected: msg("Your query was rejected."),
};

function drawQuery({ at, text, state, answer, answered_at }) {
  const quote = (label, words) => words && h("p", {}, h("small", {}, label), h("bdi", {}, words));
  return h(
    "li",
    { "data-query": state },
    h("b", {}, t(STATES[state])),
    quote(t("You wrote, {when}", { when: moment(at) }), text),
    answered_at && quote(t("The supervisor wrote, {when}", { when: moment(answered_at) }), answer),
  );
}

export const drawQueries = (queries) =>
  queries.length > 0 && h("ul.queries", {}, queries.map(drawQuery));

/** The container outlasts its button, and takes the focus from it. */
export function drawQueryButton(coup, queries, list) {
  const label = t("Query this coup");
  const button = h(
    "button.link",
    { "aria-label": `${label} (${coup})`, onclick: () => askAbout(coup, list) },
    label,
  );
  const isWaiting = queries.some(({ state }) => state === "open");
  return h("div", { id: `query-${coup}`, tabindex: -1 }, !isWaiting && button);
}

function askAbout(coup, { requests, refresh }) {
  const fault = h("p.fault-line", { id: "dispute-fault", role: "alert" });
  const text = h("textarea", {
    id: "dispute-text",
    rows: 4,
    maxlength: MAX_TEXT,
    "aria-required": "true",
    "aria-describedby": fault.id,
  });
  const send = h("button.button.primary", { onclick: submit }, t("Send"));
  const dialog = h(
    "dialog.paper",
    { "aria-labelledby": "dispute-title", onclose: leave },
    h("h2", { id: "dispute-title" }, t("Query coup {coup}", { coup })),
    h(
      "p",
      {},
      t(
        "A supervisor will be asked to look at this coup’s cards and your bets. If it is corrected, your balance will be too.",
      ),
    ),
    h("label", { for: "dispute-text" }, t("What seems wrong?")),
    text,
    fault,
    h("div.tools", {}, h("button.button", { onclick: () => dialog.close() }, t("Cancel")), send),
  );

  async function submit() {
    if (isBusy(send)) return;
    const isEmpty = !LEGIBLE.test(text.value);
    text.setAttribute("aria-invalid", isEmpty);
    fault.textContent = isEmpty ? t("Say what seems wrong, so that it can be checked.") : "";
    if (isEmpty) return text.focus();
    setEnabled(send, false);
    try {
      await requests.dispute(coup, text.value.trim());
      await refresh();
      dialog.close();
    } catch (error) {
      fault.textContent = faultWords(error);
      setEnabled(send, true);
    }
  }

  // The list may have been redrawn meanwhile, and the button that opened this with it.
  function leave() {
    dialog.remove();
    const place = byId(`query-${coup}`);
    (place?.querySelector("button") ?? place)?.focus();
  }

  document.body.append(dialog);
  dialog.showModal();
}
