// Lists of bets, in the feed's own form. Every function returns a new list.

export const EVEN_CHANCES = ["red", "black", "couleur", "inverse"];

const UNIT_CENTS = 100;
const PREMIUM_PERCENT = 1;
const CHIP_UNITS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000];

export const spotKey = ({ on, total }) => (on === "exact" ? `exact-${total}` : on);

export const isEven = ({ on }) => EVEN_CHANCES.includes(on);

export const betOn = (bets, spot) => bets.find((bet) => spotKey(bet) === spotKey(spot));

/** What becomes of an even chance at 31–31: `half`, `insured` or `prison`. */
export const coverOf = (bet) => (bet.insured && "insured") || (bet.prison && "prison") || "half";

export const premiumOf = (bet) => (bet.insured ? (bet.stake * PREMIUM_PERCENT) / 100 : 0);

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

const describe = (bet) => bet && `${spotKey(bet)} ${bet.stake} ${coverOf(bet)}`;

export const isSameBet = (one, other) => describe(one) === describe(other);

export const isSameSlip = (one, other) =>
  one.map(describe).sort().join() === other.map(describe).sort().join();

/** In cents: from the chip below the minimum, for fine steps, up to the maximum. */
export function chipsFor({ min, max }) {
  const chips = CHIP_UNITS.map((units) => units * UNIT_CENTS).filter((cents) => cents <= max);
  return chips.slice(Math.max(chips.findIndex((cents) => cents >= min) - 1, 0));
}
