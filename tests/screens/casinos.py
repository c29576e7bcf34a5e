"""A real table with two simulated casinos. Each has a player called ada, and so has the table."""

import contextlib
from types import SimpleNamespace

from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.harness import LiveTable
from tests.harness.launch import SECRET, launch_token
from tests.screens.support import playing, signed_in

BLACK_WINS = "KD QS 9H 2C JH JC 8S 5D"
"""`RED_COULEUR`, had its 7♣ been a 2♣."""


@contextlib.contextmanager
def with_casinos(folder, title="Salon <b>Rouge"):
    with contextlib.ExitStack() as stack:
        acme, lucky = Wallet(SECRET), Wallet(SECRET)
        acme.ledger.deposit("ada", "EUR", 100_00)
        lucky.ledger.deposit("ada", "JPY", 10_000_00)
        casinos = [
            {"id": name, "secret": SECRET, "url": stack.enter_context(serving_in_thread(wallet))}
            for name, wallet in (("acme", acme), ("lucky", lucky))
        ]
        settings = {"table": {"name": title}, "currencies": {"JPY": 100}}
        table = stack.enter_context(LiveTable(folder, casino=casinos, **settings))
        table.until(lambda view: view.casinos and not any(each.fault for each in view.casinos))
        tokens = launch_token("ada"), launch_token("ada", "JPY", casino="lucky")
        adas = [stack.enter_context(signed_in(table, token)) for token in tokens]
        adas.append(stack.enter_context(playing(table, "ada")))
        yield SimpleNamespace(table=table, acme=acme, lucky=lucky, adas=adas)


def bet_on_red(studio):
    """€10 at acme, ¥2,000 at lucky, and €5 of the table's own."""
    coup = studio.table.open().coup
    for ada, stake in zip(studio.adas, (10_00, 2000_00, 5_00), strict=True):
        assert ada.bet(coup, red=stake)["type"] == "accepted"
    return coup
