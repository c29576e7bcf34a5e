// What the page calls the bets and the kinds of table.

import { evenChances, payoffOf } from "../play/bets.js";
import { listOf, number } from "./format.js";
import { msg, t } from "./language.js";

// A bet that is not here goes by the name that the table gives it.
const CHANCES = {
  red: msg("Rouge"),
  black: msg("Noir"),
  couleur: msg("Couleur"),
  inverse: msg("Inverse"),
  apres: msg("Après"),
  exact: msg("Exact tie"),
};

const MODES = { live: msg("Live croupier"), timed: msg("Timed") };

export const chanceName = (on) => t(CHANCES[on] ?? on);

export const betName = ({ on, total }) => (total ? `${chanceName(on)} ${total}` : chanceName(on));

export const evenChanceNames = (type) => listOf(evenChances().map(betName), type);

export const toOne = (pays) => t("{pays} to 1", { pays: number(pays) });

export const oddsOf = (bet) => toOne(payoffOf(bet).pays);

export const modeName = (mode) => t(MODES[mode]);
