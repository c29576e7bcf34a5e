// The dialog in which a player asks a supervisor to look at a coup.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { faultWords } from "./parts.js";

const MAX_TEXT = 500;

export function askAbout(coup, requests, onSent) {
  const text = h("textarea", { id: "dispute-text", rows: 4, maxlength: MAX_TEXT });
  const fault = h("p.fault-line", { role: "alert" });
  const send = h("button.button.primary", { onclick: submit }, t("Send"));
  const dialog = h(
    "dialog.paper",
    { "aria-labelledby": "dispute-title", onclose: () => dialog.remove() },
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
    send.disabled = true;
    try {
      await requests.dispute(coup, text.value.trim());
      dialog.close();
      onSent();
    } catch (error) {
      fault.textContent = faultWords(error);
      send.disabled = false;
    }
  }

  document.body.append(dialog);
  dialog.showModal();
}
