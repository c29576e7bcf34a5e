// The table as the public sees it: a `state`, with each later event folded in.

const RECENT = 60;
const CLEARED = { black: [], red: [], closes_at: null };

function withPast(view, past) {
  const others = view.recent.filter(({ coup }) => coup !== past.coup);
  const isTooOld = view.recent.length && past.coup < view.recent[0].coup;
  const recent = isTooOld ? others : [...others, past].sort((a, b) => a.coup - b.coup);
  const wasInPlay = past.coup === view.coup && view.phase !== "closed";
  return { recent: recent.slice(-RECENT), ...(wasInPlay && { ...CLEARED, phase: "idle" }) };
}

const CHANGES = {
  betting_opened: (_, { coup, closes_at = null }) => ({
    ...CLEARED,
    phase: "betting",
    coup,
    closes_at,
  }),
  last_bets: (_, { closes_at }) => ({ closes_at }),
  betting_closed: () => ({ phase: "dealing", closes_at: null }),
  cards: (_, { black, red, red_total }) => ({
    black,
    red,
    phase: red_total > 30 ? "dealt" : "dealing",
  }),
  result: (view, event) => withPast(view, { ...event, status: "confirmed" }),
  void: (view, { coup, revision }) =>
    withPast(view, { coup, revision, status: "void", black: [], red: [] }),
  paused: (_, { cause = null }) => ({ paused: true, pause_cause: cause }),
  resumed: (_, { closes_at = null }) => ({ paused: false, pause_cause: null, closes_at }),
  shoe_changed: (_, { shoe, commitment = null }) => ({ shoe, commitment, apres_off: false }),
  manual_mode: (_, { on }) => ({ manual: on }),
  apres_off: () => ({ apres_off: true }),
  table_closed: () => ({ phase: "closed" }),
  table_opened: () => ({ phase: "idle" }),
  cut_off: (_, { cause }) => (cause === "stopped" ? { stopped: true } : { cut_off: true }),
};

export function fold(view, message) {
  if (message.type === "state") return message;
  if (!view || !Object.hasOwn(CHANGES, message.type)) return view;
  return { ...view, ...CHANGES[message.type](view, message) };
}

/** The coup that is over and whose cards still lie on the table, if any. */
export function lastCoup(view) {
  return view.phase === "dealing" || view.phase === "dealt" ? null : (view.recent.at(-1) ?? null);
}
