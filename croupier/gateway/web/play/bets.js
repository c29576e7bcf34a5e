// Lists of bets, in the feed's own form, and what the table's pay table says of them.
// No function changes a list.

const CHIP_UNITS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];

let payTable = { payoffs: [], premium_percent: 0 };
let unitCents = 100;

export function usePayTable(sent) {
  payTable = sent;
}

export function useUnit(cents) {
  unitCents = cents;
}

/** An amount in the units of the limits table, which are the same in every currency. */
export const unitsIn = (cents) => cents / unitCents;

export const payoffOf = ({ on }) => payTable.payoffs.find((payoff) => payoff.on === on);

export const isEven = (bet) => Boolean(payoffOf(bet)?.even);

export const evenChances = () => payTable.payoffs.filter(({ even }) => even);

/** `past` is a coup that was confirmed. */
export function wins(bet, past) {
  const payoff = payoffOf(bet);
  if (!payoff) return false;
  const agrees = (field) => !payoff[field] || payoff[field] === past[field];
  return (
    agrees("winner") && agrees("colour") && (!payoff.names_total || bet.total === past.black_total)
  );
}

export const spotKey = ({ on, total }) => (total ? `${on}-${total}` : on);

export const betOn = (bets, spot) => bets.find((bet) => spotKey(bet) === spotKey(spot));

/** What becomes of an even chance at 31–31: `half`, `insured` or `prison`. */
export const coverOf = (bet) => (bet.insured && "insured") || (bet.prison && "prison") || "half";

export const premiumOf = (bet) =>
  bet.insured ? Math.floor((bet.stake * payTable.premium_percent) / 100) : 0;

export const stakeOf = (bets) => bets.reduce((sum, bet) => sum + bet.stake, 0);

export const costOf = (bets) => bets.reduce((sum, bet) => sum + bet.stake + premiumOf(bet), 0);

export const without = (bets, spot) => bets.filter((bet) => spotKey(bet) !== spotKey(spot));

export function withStake(bets, spot, stake) {
  const old = betOn(bets, spot);
  if (!old) return [...bets, { ...spot, stake }];
  return bets.map((bet) => (bet === old ? { ...bet, stake } : bet));
}

export function withCover(bets, spot, cover) {
  const old = betOn(bets, spot);
  const flags = cover === "half" ? {} : { [cover]: true };
  return bets.map((bet) => (bet === old ? { on: bet.on, stake: bet.stake, ...flags } : bet));
}

/** `bets`, each raised to its stake in `others`, and the rest of `others` beside them. */
export function toppedUp(bets, others) {
  const raised = (bet) => ({ ...bet, stake: Math.max(bet.stake, betOn(others, bet)?.stake ?? 0) });
  return [...bets.map(raised), ...others.filter((other) => !betOn(bets, other))];
}

const describe = (bet) => bet && `${spotKey(bet)} ${bet.stake} ${coverOf(bet)}`;

export const isSameBet = (one, other) => describe(one) === describe(other);

export const isSameSlip = (one, other) =>
  one.map(describe).sort().join() === other.map(describe).sort().join();

/** In cents: from the chip below the minimum, for fine steps, up to the maximum. */
export function chipsFor({ min, max }) {
  const chips = CHIP_UNITS.map((units) => units * unitCents).filter((cents) => cents <= max);
  return chips.slice(Math.max(chips.findIndex((cents) => cents >= min) - 1, 0));
}
