"""One night, from an empty journal to its audit."""

import random
from collections import Counter
from typing import Final, NamedTuple

from msgspec.structs import replace

from croupier.journal.audit import audit
from croupier.journal.outbox import Outbox
from croupier.journal.schema import JournalError
from croupier.server.core import Inputs
from croupier.table.state import Rules
from simulators.dealer.hands import Hands
from simulators.night.breach import BreachError, require
from simulators.night.casinos import CASINOS, HOUR_MS, UNITS
from simulators.night.crowd import Crowd
from simulators.night.platform import Platform
from simulators.night.staff import Croupier, Supervisor
from simulators.night.studio import Studio
from simulators.night.wallet_process import WalletProcess
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import DEVICES, make_device
from simulators.shoe.faults import FaultDice, Scanner

MAX_TURNS_A_COUP: Final = 1_000


class Report(NamedTuple):
    seed: int
    table: str
    coups: int
    tally: Counter[str]
    head: str
    """The journal's last hash, which is the same whenever this night is played."""
    breach: str | None


def _rules(seed: int, dice: random.Random) -> Rules:
    if seed % 10 == 0:
        return Rules(mode="timed", cut=dice.choice((0, 52)), betting_ms=20_000)
    cut, betting_ms = dice.choice((0, 20, 52, 52)), dice.choice((0, 15_000))
    continuous = seed % 10 == 5
    burn = 0 if continuous else (0, 1, 5)[seed % 3]
    return Rules(cut=cut, continuous=continuous, betting_ms=betting_ms, opening_burn=burn)


def play_night(seed: int, coups: int, *, casinos: bool = True) -> Report:
    dice = random.Random(f"night {seed}")
    rules, protocol = _rules(seed, dice), list(DEVICES)[seed % len(DEVICES)]
    if casinos:
        rules = replace(rules, casinos=CASINOS, currencies=UNITS)
    device = make_device(protocol, seed)
    studio = Studio(dice, rules, protocol, device, trouble=dice.choice((0.0005, 0.002, 0.005)))
    faults = FaultDice(seed, rate=dice.choice((0.002, 0.01, 0.04)))
    hands = Hands(Shoe(seed), Scanner(device, seed), faults, continuous=rules.continuous)
    breach = None
    with studio.journal:
        try:
            _play(studio, Croupier(studio, hands), coups)
        except (BreachError, JournalError) as error:
            breach = str(error)
        except Exception as error:
            breach = f"the table failed with {error!r}"
    kind = "timed" if rules.mode == "timed" else protocol + ", continuous" * rules.continuous
    return Report(
        seed, kind, studio.core.state.last_ended, studio.tally, studio.journal.hash.hex(), breach
    )


def _play(studio: Studio, croupier: Croupier, coups: int) -> None:
    crowd, supervisor = Crowd(studio), Supervisor(studio)
    platforms = [Platform(studio, "public"), Platform(studio, "ledger")]
    wallets = WalletProcess(studio, studio.casinos)
    coup = turns = 0
    while (state := studio.core.state).last_ended < coups:
        turns += 1
        require(turns < MAX_TURNS_A_COUP, "the table is stuck")
        if state.coup != coup:
            coup, turns = state.coup, 0
            crowd.bet(coup)
            if studio.dice.random() < 0.1:
                for platform in platforms:
                    platform.listen()
        crowd.stir()
        supervisor.act()
        if state.rules.casinos:
            _give_casinos_time(studio, wallets)
        _deal(studio, croupier, wallets)
    if studio.rules.casinos:
        _wind_up(studio, croupier, supervisor, wallets)
    for platform in platforms:
        platform.reconcile()
    audit(studio.journal)


def _deal(studio: Studio, croupier: Croupier, wallets: WalletProcess) -> None:
    state = studio.core.state
    if state.money.rounds.awaited and studio.dice.random() < 0.7:
        wallets.run(studio.dice.choice((50, 300, 1_500)))
    elif state.timed:
        wallets.run(20_000)
    else:
        croupier.act()


def _give_casinos_time(studio: Studio, wallets: WalletProcess) -> None:
    state, chance = studio.core.state, studio.dice.random()
    if chance < 0.03:
        studio.casinos.visit_the_cashier()
        wallets.ask_a_balance()
    elif chance > 0.95 and state.money.prison and not state.timed:
        until = studio.uptime_ms + 27 * HOUR_MS
        while studio.uptime_ms < until:
            wallets.run(until - studio.uptime_ms)
        studio.inspector.reconciler.check_prison(studio.core.state, studio.now)
    if not state.money.rounds.awaited and not state.timed:
        wallets.run(studio.dice.choice((0, 100, 2_000)))


def _wind_up(
    studio: Studio, croupier: Croupier, supervisor: Supervisor, wallets: WalletProcess
) -> None:
    studio.casinos.recover()
    outbox = Outbox(studio.journal.database)
    for _ in range(MAX_TURNS_A_COUP):
        supervisor.wind_up()
        if studio.core.state.coup_in_play:
            _deal(studio, croupier, wallets)
        studio.step(Inputs())
        wallets.run(5_000)
        core = studio.core
        is_quiet = wallets.is_idle and not (core.has_work or core.stopped)
        if core.state.stage == "closed" and is_quiet and outbox.is_empty():
            studio.inspector.reconciler.close_the_books(core.state)
            return
    raise BreachError("the casinos have recovered, and payments are still stuck")
