// Turns the table's public events into notices, and clears them once they are stale.

import { msg, t } from "../lib/language.js";
import { shortName } from "./cards.js";

const VOID_CAUSES = {
  cancelled: msg("the croupier cancelled it before its first card"),
  supervisor: msg("a supervisor so decided"),
  out_of_cards: msg("the shoe ran out of cards"),
  restored: msg("the table was restored after a fault"),
};

/** One for each change to a coup, so that none wipes another. */
export const topicOfCoup = ({ coup, revision }) => `coup ${coup}.${revision}`;

const correctionWords = ({ coup, call }) =>
  t("Coup {coup} was corrected by a supervisor: “{call}”.", { coup, call });

export function voidWords({ coup, code, cause: untranslated }) {
  const cause = VOID_CAUSES[code] ? t(VOID_CAUSES[code]) : untranslated;
  return cause
    ? t("Coup {coup} is void: {cause}. Every stake on it is returned.", { coup, cause })
    : t("Coup {coup} is void. Every stake on it is returned.", { coup });
}

export function takeNews(message, notices) {
  const { type, revision } = message;
  const post = (topic, text, values) => notices.post(topic, "info", () => t(text, values));
  if (type === "betting_closed") {
    const aboutCoups = notices.all.map(({ topic }) => topic).filter((each) => /^coup/.test(each));
    notices.clear("shoe", ...aboutCoups);
  } else if (type === "result" && revision > 1) {
    notices.post(topicOfCoup(message), "info", () => correctionWords(message));
  } else if (type === "void") {
    notices.post(topicOfCoup(message), "info", () => voidWords(message));
  } else if (type === "shoe_changed")
    post("shoe", msg("Shoe {shoe} is now in play."), { shoe: message.shoe });
  else if (type === "burned" && message.cards.length) {
    post("shoe", msg("Burned, and out of play: {cards}"), {
      cards: message.cards.map(shortName).join(" "),
    });
  } else if (type === "table_restored")
    post("coup", msg("The table was restored after a fault. Please check your betting list."));
}
