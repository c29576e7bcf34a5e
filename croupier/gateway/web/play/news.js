// Turns the table's public events into notices, and clears them once they are stale.

import { msg, t } from "../lib/language.js";
import { shortName } from "./cards.js";

const VOID_CAUSES = {
  cancelled: msg("the croupier cancelled it before its first card"),
  supervisor: msg("a supervisor so decided"),
  out_of_cards: msg("the shoe ran out of cards"),
  restored: msg("the table was restored after a fault"),
};

export function takeNews(message, notices) {
  const { type, coup, revision } = message;
  const post = (topic, text, values) => notices.post(topic, "info", () => t(text, values));
  if (type === "betting_closed") notices.clear("slip", "prison", "coup", "shoe", "difference");
  else if (type === "result" && revision > 1) {
    post("coup", msg("Coup {coup} was corrected by a supervisor: “{call}”."), {
      coup,
      call: message.call,
    });
  } else if (type === "void") {
    const known = VOID_CAUSES[message.code];
    const cause = () => (known ? t(known) : message.cause);
    notices.post("coup", "warning", () =>
      t("Coup {coup} is void: {cause}. Every stake on it is returned.", { coup, cause: cause() }),
    );
  } else if (type === "shoe_changed")
    post("shoe", msg("Shoe {shoe} is now in play."), { shoe: message.shoe });
  else if (type === "burned" && message.cards.length) {
    post("shoe", msg("Burned, and out of play: {cards}"), {
      cards: message.cards.map(shortName).join(" "),
    });
  } else if (type === "table_restored")
    post("coup", msg("The table was restored after a fault. Please check your betting list."));
}
