// Help's part on the keyboard.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { chanceName } from "../lib/names.js";
import { payoffOf } from "../play/bets.js";
import { KEYS, SHORTCUTS, hasShortcuts, useShortcuts } from "../table/keys.js";
import { drawTable } from "./parts.js";

function drawKeys(keys) {
  const rows = keys
    .filter((key) => !key.on || payoffOf(key))
    .map(({ name, does, on }) => [
      h("kbd", {}, t(name)),
      t(does, { side: on && chanceName(on) }),
    ]);
  return h("div.keys", {}, drawTable([t("Key"), t("What it does")], rows));
}

export function keyboardHelp() {
  const onchange = ({ target }) => useShortcuts(target.checked);
  return [
    drawKeys(KEYS),
    h("p", {}, t("These are quicker. A letter leaves you on Confirm, so R and then Enter is a bet on Rouge.")),
    drawKeys(SHORTCUTS),
    h(
      "label.switch",
      {},
      h("input", { id: "shortcuts", type: "checkbox", checked: hasShortcuts(), onchange }),
      t("Use the letters and digits at the table"),
    ),
  ];
}
