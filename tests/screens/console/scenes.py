"""A moment of each kind that the console must show, each reached on a real table."""

import contextlib
from types import SimpleNamespace

from croupier.game.bets import Bet
from croupier.game.cards import DECK
from croupier.screens.console.dialogues import menu_for
from croupier.screens.console.menus import Decks, Keying
from croupier.screens.console.recall import Recall
from croupier.screens.console.situation import Situation
from croupier.screens.troubles import TROUBLES
from croupier.server.table_views import table_info
from croupier.settings import VideoSettings
from croupier.table import system
from croupier.table.state import Camera, Proof
from croupier.wire.views import (
    CasinoHealth,
    Health,
    HoldView,
    PictureView,
    PublisherHealth,
    ReplicaView,
    WitnessView,
)
from drivers.reading import Reading
from tests import harness
from tests.harness import Table

LOW_CARDS = " ".join(rank + suit for rank in "A2" for suit in "SHDC" * 4)
SCENES = {}


def scene(play):
    """`play` works the table, and may return changes to the situation, the view or the menu."""
    SCENES[play.__name__] = play
    return play


def situation(table, language="en", **changes):
    view = table.view
    view.gateways, view.archive_online = 1, True
    view.health = Health((PublisherHealth("webhook", 0),))
    for name in set(changes) & set(view.__struct_fields__):
        setattr(view, name, changes.pop(name))
    return Situation(view, table_info(table.settings), "claire", language)._replace(**changes)


def stage(name, language="en"):
    """A scene's situation and menu."""
    options = {"mode": "timed" if name == "timed" else "live"}
    if name == "opening_burn":
        options["opening_burn"] = 5
    if name.startswith("witness"):
        options["sections"] = {"witness": {"port": "/dev/ttyUSB1"}}
    with contextlib.closing(
        Table(second_person=name in ("approval", "short_decks_for_two"), **options)
    ) as table:
        changes = SCENES[name](table) or {}
        dialogue = changes.pop("dialogue", None)
        if "trouble" in changes:
            changes["trouble"] = TROUBLES[changes["trouble"]](language, address="127.0.0.1:8040")
        now = situation(table, language, **changes)
    now = now._replace(asking=dialogue)
    return now, menu_for(now)


def place_bets(table):
    table.bet("p1", red=40_00, couleur=20_00)
    table.bet("p2", black=25_00, apres=5_00)
    table.bet("p3", Bet("exact", 2_00, total=31), inverse=10_00, red=15_00)


@scene
def fresh(table):
    pass


@scene
def paid(table):
    for cards in (harness.REFAIT, harness.RED_INVERSE, harness.BLACK_COULEUR, harness.TIE_35):
        table.deal(cards, fresh=False)
    table.do("open")
    table.do("cancel")
    place_bets(table)
    table.deal(harness.RED_COULEUR, fresh=False)


@scene
def betting(table):
    paid(table)
    place_bets(table)


@scene
def last_bets(table):
    betting(table)
    table.do("last-bets")
    table.do("close-table")


@scene
def crowded(table):
    betting(table)
    stakes = dict.fromkeys(("red", "black", "couleur", "inverse", "apres", "exact"), 21_000_000_00)
    health = Health((PublisherHealth("nats", 123_456, "No route"),))
    return {"players": 10_000, "stakes": stakes, "coup": 812_345, "health": health}


@scene
def dealing(table):
    betting(table)
    table.do("close")
    table.scan("QH 4C 9S 3D 7C 5H AS 8D")


@scene
def dealt(table):
    dealing(table)
    table.do("card", card="JD")
    table.scan("TC")


@scene
def long_rows(table):
    table.close_betting()
    table.scan(LOW_CARDS)


@scene
def unread(table):
    dealing(table)
    table.scan("?? 4D")


@scene
def repeat(table):
    dealing(table)
    table.scan("8D?")
    table.do("call")


@scene
def stray(table):
    betting(table)
    table.scan("KH")


@scene
def many_strays(table):
    table.scan("KH 2C 3D 9S 5H")


@scene
def impossible(table):
    table.close_betting()
    table.scan("2S " * 7)


@scene
def keyed_impossible(table):
    table.close_betting()
    table.scan("2S " * 6)
    table.do("card", card="2S")


@scene
def restarted(table):
    dealing(table)
    table.restart()


@scene
def every_hold(table):
    table.scan("2S " * 7 + "?? 4D 4D?")
    table.hear(Reading("corrupt"))
    table.do("pause")


@scene
def paused(table):
    table.do("pause")


@scene
def which_card(table):
    unread(table)
    return {"dialogue": Keying("H")}


@scene
def which_place(table):
    restarted(table)
    return {"dialogue": Keying("H", "7")}


@scene
def which_of_many_places(table):
    long_rows(table)
    table.scan("??")
    return {"dialogue": Keying("H", "7", page=2)}


@scene
def new_shoe_question(table):
    return {"dialogue": Decks("")}


@scene
def cancel_question(table):
    betting(table)
    return {"dialogue": "cancel?"}


@scene
def prove_question(table):
    return {"dialogue": "prove?"}


@scene
def awaiting_casinos(table):
    place_bets(table)
    table.do("close")
    casinos = (CasinoHealth("acme"), CasinoHealth("lucky", "It does not answer."))
    return {"awaited": 3, "casino_wait": "told", "casinos": casinos}


@scene
def shoe_finished(table):
    table.close_betting()
    table.hear(Reading("cut"))
    table.scan(harness.REFAIT)
    table.do("confirm")


@scene
def offline(table):
    table.hear(Reading("offline"))
    table.do("checked")


@scene
def manual(table):
    offline(table)
    table.do("manual", on=True)
    table.close_betting()
    table.do("card", card="9D")


@scene
def closed(table):
    table.do("close-table")


@scene
def proving(table):
    table.do("prove")
    table.scan(" ".join(DECK * 2))


@scene
def proved(table):
    table.do("prove")
    table.scan(" ".join((DECK * 6)[24:]) + " KC")
    table.do("end-proof")


@scene
def timed(table):
    table.wait(3_000)


@scene
def onlooker(table):
    dealing(table)
    return {"me": "marc"}


@scene
def relief(table):
    paid(table)
    return {"me": "marc"}


@scene
def restored(table):
    table.step(decisions=system.restore(2))


@scene
def unreconciled(table):
    restored(table)
    table.do("renumber", coup=50)


@scene
def stopped(table):
    dealing(table)
    table.core.stopped = "The journal cannot be written: database or disk is full."


def stopped_by_replica(table, **facts):
    stopped(table)
    view = ReplicaView(wait=True, waiting=True, lag=1, stops=True, **facts)
    table.core.replica = SimpleNamespace(view=lambda: view)


@scene
def replica_unreachable(table):
    stopped_by_replica(table)


@scene
def replica_lost(table):
    stopped_by_replica(table, needs_refill=True)


@scene
def replaced(table):
    stopped_by_replica(table, replaced=True)


@scene
def cut_off(table):
    dealing(table)
    return {"trouble": "unreachable"}


@scene
def rescan_question(table):
    unread(table)
    table.scan("2H")
    return {"dialogue": "rescan?"}


@scene
def approval(table):
    dealt(table)


@scene
def witness_awaited(table):
    table.close_betting()
    table.scan(harness.RED_COULEUR)
    return {"witness_wait": "told", "casinos": (CasinoHealth("acme"),)}


@scene
def witness_saw_a_missed_card(table):
    table.close_betting()
    table.scan("KD JS 5H TD")
    table.witness("KD QS JS 5H TD")


@scene
def witness_fell_behind(table):
    table.close_betting()
    table.scan(LOW_CARDS)
    table.witness(LOW_CARDS[:53])
    table.wait(6_000)


@scene
def witness_saw_another_card(table):
    table.close_betting()
    table.scan("KD 2S JS")
    table.witness("KD QS JS")


@scene
def witness_offline(table):
    return {"witness": WitnessView(online=False, off=False, note=""), "can": ("call",)}


def _film(table, camera):
    video = VideoSettings(api_url="http://recorder.invalid", required=True)
    table.settings = table.settings.model_copy(update={"video": video})
    table.restart()
    table.do("checked")
    table.see(camera)


@scene
def no_picture(table):
    _film(table, Camera("no_frames"))


@scene
def picture_lost_in_a_coup(table):
    _film(table, Camera(recording=True))
    table.close_betting()
    table.scan("KD 2S")
    table.see(Camera("no_camera"))


@scene
def every_lamp(table):
    return {
        "picture": PictureView(required=True, off=False, live=True, recording=False),
        "witness": WitnessView(online=True, off=False, note=""),
        "casinos": (CasinoHealth("acme"),),
        "audible": False,
    }


@scene
def tag_again(table):
    impossible(table)
    return {"hold_details": (HoldView("impossible_card", ("2S",), "tag_again"),)}


@scene
def proved_by_codes(table):
    table.do("prove")
    tags = {"04A23B1C": "KD", "04A23B2F": "5S"}
    return {
        "proving": None,
        "proof": Proof("full", 311, ("KD", "5S"), ("2C",), 0, tags, ("04FF0001",)),
    }


@scene
def short_decks_for_two(table):
    proved(table)


@scene
def voided(table):
    dealing(table)
    table.scan("??")
    table.do("void", reason="A card fell")


@scene
def cancelled(table):
    betting(table)
    table.do("cancel")


@scene
def imprisoned(table):
    table.bet("p1", Bet("red", 20_00, prison=True), Bet("couleur", 10_00, prison=True))
    table.bet("p2", Bet("black", 15_00, prison=True))
    table.deal(harness.REFAIT)


@scene
def prison_betting(table):
    imprisoned(table)
    place_bets(table)


@scene
def prison_decided(table):
    imprisoned(table)
    table.deal(harness.RED_COULEUR, fresh=False)


@scene
def every_strip(table):
    prison_betting(table)
    table.do("close")
    table.scan("QH 4C 9S 3D 7C 5H")
    table.do("signal", reason="relief")
    table.do("message", text="Marc arrive dans cinq minutes.")


@scene
def long_message(table):
    dealt(table)
    table.do("message", text=("Après ce sabot, changez les jeux. " * 6)[:200])
    return {"dialogue": Keying("H", "7")}


@scene
def quiet_call_question(table):
    every_strip(table)
    return {"dialogue": "pit?"}


@scene
def relieved(table):
    dealing(table)
    return {"croupier": "marc", "recall": Recall(relieved=True)}


@scene
def opening_burn(table):
    table.do("new-shoe", decks="B2")
    table.scan("KH 2C")


@scene
def decks_question(table):
    shoe_finished(table)
    return {"dialogue": Decks("12"), "recall": Recall(decks=("11", "12"))}


@scene
def reader_s_note(table):
    dealing(table)
    table.hear(Reading("notice", detail="The shoe raised the alarm 12."))


@scene
def witness_and_no_loudspeaker(table):
    return {**witness_awaited(table), "audible": False}


@scene
def place_decides(table):
    table.close_betting()
    table.scan("KD QS 9H 7C JH 8S 5D")
    return {"dialogue": Keying("C", "T")}


@scene
def fifteen_places(table):
    table.close_betting()
    table.scan("2S 3H 4D 5C 2H 3D 4C 9S 2D 3C 4S 5H 6D 2C 3S")
    return {"dialogue": Keying("H", "7", page=1)}
