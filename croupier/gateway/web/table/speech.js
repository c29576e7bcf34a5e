// What a screen reader says as the coup goes: each call, each finished row, and the player's net.

import { byId, h } from "../lib/dom.js";
import { signedMoney } from "../lib/format.js";
import { t } from "../lib/language.js";
import { chanceName } from "../lib/names.js";
import { ROW_TARGET, totalOf } from "../play/cards.js";
import { headline, netOf } from "./status.js";

const WARNING_MS = 5000;
const LINES_KEPT = 8;

function lines(game) {
  const { shown, msLeft } = game.feed;
  const { call, title, detail = "" } = headline(game.feed);
  const net = netOf(game);
  const totals = ["black", "red"].map((side) => [side, totalOf(shown?.[side] ?? [])]);
  return [
    ...totals.map(([side, total]) => total >= ROW_TARGET && `${chanceName(side)} ${total}`),
    `${call ?? title}. ${detail}`,
    net !== null && `${t("Your net")} ${signedMoney(net)}`,
    msLeft !== null && msLeft <= WARNING_MS && t("Last seconds to confirm"),
  ].filter(Boolean);
}

export function mountSpeech(game) {
  const log = byId("speech");
  let said = [];
  return () => {
    const now = lines(game);
    log.append(...now.filter((line) => !said.includes(line)).map((line) => h("p", {}, line)));
    while (log.children.length > LINES_KEPT) log.firstChild.remove();
    said = now;
  };
}
