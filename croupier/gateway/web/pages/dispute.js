// The dialog in which a player asks a supervisor to look at a coup.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { faultWords } from "./parts.js";

const MAX_TEXT = 500;

export function askAbout(coup, requests, onSent) {
  const text = h("textarea", { id: "dispute-text", rows: 4, maxlength: MAX_TEXT });
  const fault = h("p.fault-line", { role: "alert" });
  const send = h("button.button.primary", { onclick: submit }, t("dispute.send"));
  const dialog = h(
    "dialog.paper",
    { "aria-labelledby": "dispute-title", onclose: () => dialog.remove() },
    h("h2", { id: "dispute-title" }, t("dispute.title", { coup })),
    h("p", {}, t("dispute.about")),
    h("label", { for: "dispute-text" }, t("dispute.label")),
    text,
    fault,
    h("div.tools", {}, h("button.button", { onclick: () => dialog.close() }, t("cancel")), send),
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
