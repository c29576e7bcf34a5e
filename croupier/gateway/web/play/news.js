// Turns the table's public events into notices, and clears them once they are stale.

import { hasWords, t } from "../lib/language.js";
import { shortName } from "./cards.js";

export function takeNews(message, notices) {
  const { type, coup, revision } = message;
  const post = (topic, key, values) => notices.post(topic, "info", () => t(key, values));
  if (type === "betting_closed") notices.clear("slip", "prison", "coup", "shoe", "difference");
  else if (type === "result" && revision > 1) {
    post("coup", "notice.corrected", { coup, call: message.call });
  } else if (type === "void") {
    const key = `void.${message.code}`;
    const cause = () => (hasWords(key) ? t(key) : message.cause);
    notices.post("coup", "warning", () => t("notice.void", { coup, cause: cause() }));
  } else if (type === "shoe_changed") post("shoe", "notice.new_shoe", { shoe: message.shoe });
  else if (type === "burned" && message.cards.length) {
    post("shoe", "notice.burned", { cards: message.cards.map(shortName).join(" ") });
  } else if (type === "table_restored") post("coup", "notice.restored");
}
