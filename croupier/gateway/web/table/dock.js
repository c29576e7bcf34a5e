// The chips to choose from, and the buttons: undo, clear, repeat and confirm.

import { drawChip } from "../draw/chip.js";
import { byId, h, redraw, setEnabled, setText } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { chipsFor, costOf } from "../play/bets.js";

const CONFIRM = {
  empty: msg("Confirm"),
  ready: msg("Confirm {cost}"),
  withdraw: msg("Confirm: no bet"),
  sending: msg("Sending…"),
  confirmed: msg("✓ Confirmed"),
};

function rack(limits, moves) {
  const chips = chipsFor(limits);
  if (!chips.includes(moves.chip)) moves.chip = chips.find((cents) => cents >= limits.min);
  return chips.map((cents) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "chip",
        value: cents,
        checked: cents === moves.chip,
        "aria-label": money(cents),
        onchange: () => (moves.chip = cents),
      }),
      drawChip(cents),
    ),
  );
}

function confirmState(slip) {
  if (slip.sent) return "sending";
  if (slip.draft) return slip.bets.length ? "ready" : "withdraw";
  return slip.confirmed.length ? "confirmed" : "empty";
}

export function mountDock(game) {
  const { slip, moves, account } = game;
  const buttons = {
    undo: [() => slip.undo(), () => slip.canUndo],
    clear: [() => moves.clear(), () => moves.canClear],
    repeat: [() => moves.repeat(), () => moves.canRepeat],
    confirm: [() => slip.confirm(), () => slip.canConfirm],
  };
  for (const [id, [press]] of Object.entries(buttons)) {
    byId(id).addEventListener("click", game.act(press));
  }
  return () => {
    const { limits } = account.terms ?? {};
    const state = confirmState(slip);
    redraw(byId("rack"), [limits, money(0)], () => limits && rack(limits, moves));
    for (const [id, [, isPossible]] of Object.entries(buttons)) setEnabled(byId(id), isPossible());
    byId("confirm").dataset.state = state;
    setText(byId("confirm"), t(CONFIRM[state], { cost: money(costOf(slip.bets)) }));
  };
}
