"""The edge on Après or an exact total turning to the player, and players whose stakes follow it.

They take the `edges` of `croupier.game.odds.Ties` for the cards left before a coup,
less any bet that the table does not offer.
"""

from collections.abc import Mapping
from math import log
from typing import Final, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from croupier.alarms.detectors.finding import Finding

_Floats: TypeAlias = NDArray[np.float64]

FOLLOWER_THRESHOLD: Final = log(1_000_000)
SHOES_KEPT: Final = 100
MOST_PLAYERS: Final = 20_000
STAKE_RISE: Final = 2
SHOES_COMPARED: Final = 4

_MOST_COUPS: Final = 40  # No shoe holds more than 32.
_SHOES_IN_EVIDENCE: Final = 10
_ROUNDING: Final = 1e-9


def turned_edges(shoe: int, cards_left: int, edges: Mapping[str, float]) -> dict[str, Finding]:
    """For `apres`, and for the best `exact` total, if it favours the player."""
    findings: dict[str, Finding] = {}
    for bet in sorted(edges, key=edges.__getitem__):
        family = bet.partition("_")[0]
        if edges[bet] < -_ROUNDING and family not in findings:
            evidence = {"shoe": shoe, "cards_left": cards_left, **_edge_of(bet, edges)}
            findings[family] = Finding("player_edge", f"player_edge:{shoe}:{family}", evidence)
    return findings


def _edge_of(bet: str, edges: Mapping[str, float]) -> dict[str, object]:
    return {"bet": bet, "house_edge": round(edges[bet], 6)}


class StakeWatch(Struct):
    """Reports, once a shoe, stakes on a turned edge that far exceed any lately made against it.

    It takes the players of one casino and currency together, so a team cannot hide by sharing.
    """

    peaks: dict[str, dict[int, int]] = {}
    """By books and recent shoe: the most that one coup had on bets that favoured the house."""
    reported: int = 0

    def add_stakes(
        self, shoe: int, edges: Mapping[str, float], books: str, cents: Mapping[str, int]
    ) -> list[Finding]:
        """`cents` is by bet, named as in `edges`. A coup may be given again, with more stakes."""
        favoured = {bet: cents[bet] for bet in cents if edges.get(bet, 0) < -_ROUNDING}
        staked, earlier = sum(favoured.values()), self.peaks.get(books, {})
        peaks = {its: peak for its, peak in earlier.items() if its >= shoe - SHOES_COMPARED}
        peaks[shoe] = max(peaks.get(shoe, 0), sum(cents.values()) - staked)
        self.peaks[books], usual = peaks, max(peaks.values())
        if staked <= STAKE_RISE * usual or self.reported == shoe:
            return []
        self.reported = shoe
        evidence = {"shoe": shoe, **_edge_of(max(favoured, key=favoured.__getitem__), edges)}
        evidence |= {"books": books, "staked_cents": staked, "usual_cents": usual}
        return [Finding("edge_staked", f"player_edge:{shoe}:staked", evidence)]


class Followed(Struct, frozen=True, array_like=True):
    """One player's Après stakes in one shoe."""

    shoe: int
    favoured_coups: int
    favoured_cents: int
    other_coups: int
    other_cents: int


class Suspicion(Struct, frozen=True, array_like=True):
    score: float = 0.0
    shoes: tuple[Followed, ...] = ()


class FollowerWatch(Struct):
    """Ranks how well a player's stakes fit this shoe's edge among how well they fit earlier shoes'.

    For a player who ignores the cards, whatever their habits, every rank is as likely as any other.
    High ranks add to a CUSUM, and low ones take from it. A shoe is judged when the next one begins.
    """

    shoe: int = 0
    gains: list[float] = []
    """For each coup of this shoe, the player's advantage on the best bet, or zero."""
    stakes: dict[str, dict[int, int]] = {}
    earlier: list[list[float]] = []
    suspicions: dict[str, Suspicion] = {}

    def add_coup(
        self, shoe: int, edges: Mapping[str, float], stakes_cents: Mapping[str, int]
    ) -> list[Finding]:
        """Take every coup, with each player's stakes on Après and exact totals together, if any."""
        findings = self.end_shoe() if shoe != self.shoe else []
        self.shoe = shoe
        if len(self.gains) < _MOST_COUPS:
            for player, cents in stakes_cents.items():
                if cents and (player in self.stakes or len(self.stakes) < MOST_PLAYERS):
                    self.stakes.setdefault(player, {})[len(self.gains)] = cents
            self.gains.append(round(max(0.0, -min(edges.values(), default=0.0)), 4))
        return findings

    def end_shoe(self) -> list[Finding]:
        """Judge the shoe now, without waiting for a coup of the next."""
        findings = []
        if self.stakes and self.earlier:
            stakes = np.zeros((len(self.stakes), len(self.gains)))
            for row, placed in zip(stakes, self.stakes.values(), strict=True):
                row[list(placed)] = list(placed.values())
            steps = _log_ratios(stakes, [self.gains, *self.earlier])
            for player, step in zip(self.stakes, steps.tolist(), strict=True):
                findings += self._judge(player, step)
            ranked = sorted(self.suspicions.items(), key=lambda item: -item[1].score)
            self.suspicions = dict(ranked[:MOST_PLAYERS])
        if self.gains:
            self.earlier = [self.gains, *self.earlier][:SHOES_KEPT]
        self.gains, self.stakes = [], {}
        return findings

    def _judge(self, player: str, step: float) -> list[Finding]:
        if not step:
            return []
        before = self.suspicions.pop(player, Suspicion())
        score = before.score + step
        if score <= 0:
            return []
        shoes = (*before.shoes, self._followed(player))[-_SHOES_IN_EVIDENCE:]
        if score >= FOLLOWER_THRESHOLD:
            return [_report_follower(player, shoes)]
        self.suspicions[player] = Suspicion(score, shoes)
        return []

    def _followed(self, player: str) -> Followed:
        placed = self.stakes[player]
        coups = sum(gain > 0 for gain in self.gains)
        cents = sum(stake for coup, stake in placed.items() if self.gains[coup] > 0)
        return Followed(
            self.shoe, coups, cents, len(self.gains) - coups, sum(placed.values()) - cents
        )


def _log_ratios(stakes: _Floats, shoes: list[list[float]]) -> _Floats:
    """For each player's row of stakes, the evidence that it follows the first of the shoes."""
    coups = stakes.shape[1]
    gains = np.array([(shoe + shoe[-1:] * coups)[:coups] for shoe in shoes])
    # The root lies between a stake that jumps when the edge turns and one that grows with it.
    fit = _standardise(stakes) @ _standardise(np.sqrt(gains)).T
    rank = (fit >= fit[:, :1] - _ROUNDING).sum(axis=1)
    # A follower is taken to have rank r in proportion to 1 / r.
    ratio = len(shoes) / rank / (1 / np.arange(1, len(shoes) + 1)).sum()
    return np.where(np.ptp(stakes, axis=1) > 0, np.log(ratio), 0.0)


def _standardise(rows: _Floats) -> _Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    scaled: _Floats = centred / np.maximum(
        np.linalg.norm(centred, axis=1, keepdims=True), _ROUNDING
    )
    return scaled


def _report_follower(player: str, shoes: tuple[Followed, ...]) -> Finding:
    favoured_coups = sum(shoe.favoured_coups for shoe in shoes)
    favoured_cents = sum(shoe.favoured_cents for shoe in shoes)
    other_coups = sum(shoe.other_coups for shoe in shoes)
    other_cents = sum(shoe.other_cents for shoe in shoes)
    evidence = {
        "player": player,
        "shoes": [shoe.shoe for shoe in shoes],
        "favoured_coups": favoured_coups,
        "favoured_stakes_cents": favoured_cents,
        "other_coups": other_coups,
        "other_stakes_cents": other_cents,
    }
    return Finding("edge_follower", f"edge_follower:{shoes[-1].shoe}:{player}", evidence)
