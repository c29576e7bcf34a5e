// A balance that was transferred to this table does not follow the player to another.

import { byId, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";

export function drawBalanceNote({ account, hasOtherTables }) {
  const note = byId("balance-note");
  note.hidden = !account.player || account.isAtCasino;
  setText(
    note,
    hasOtherTables
      ? t("Your balance belongs to this table. “Other tables” shows what you have at each.")
      : t("Your balance belongs to this table, and stays here if you go to another."),
  );
}
