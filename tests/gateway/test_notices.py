"""Notices on the feed, through either kind of gateway."""

import json

from tests.harness import BLACK_COULEUR, RED_COULEUR, until

SECRET = "Internal: the croupier was asleep"


def test_a_notice_reaches_every_device_and_goes_from_all_once_one_has_seen_it(gateway, live, seat):
    phone, stranger = seat(gateway), seat(gateway)
    coup = live.open().coup
    phone.bet(coup)
    live.deal(RED_COULEUR)
    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason=SECRET)
    notice = phone.next("notice")["notice"]
    assert (notice["kind"], notice["coup"], notice["difference"]) == ("corrected", coup, -20_00)
    assert phone.of_type("settled")[-1]["revision"] == 2

    laptop = seat(live, phone.name)
    assert laptop.state["player"]["notices"] == [notice]
    stranger.send("seen", id=notice["id"])
    stranger.next("notice_seen")
    assert seat(gateway, phone.name).state["player"]["notices"] == [notice]
    phone.send("seen", id=notice["id"])
    assert phone.next("notice_seen")["id"] == laptop.next("notice_seen")["id"] == notice["id"]
    assert seat(gateway, phone.name).state["player"]["notices"] == []
    assert stranger.of_type("notice") == []


def test_every_seen_is_answered_in_order_and_a_watchers_is_refused(gateway, seat, dial):
    ada, ids = seat(gateway), [f"unknown-{number}" for number in range(25)]
    for each in ids:
        ada.send("seen", id=each)
    assert [ada.next("notice_seen")["id"] for _ in ids] == ids
    watcher = dial(gateway.feed)
    watcher.hello()
    watcher.send("seen", id="1")
    assert watcher.next("refused")["code"] == "not_signed_in"


def test_of_all_that_staff_write_a_player_is_shown_only_the_answer(gateway, live, seat):
    ada = seat(gateway)
    coup = live.open().coup
    ada.bet(coup)
    live.deal(RED_COULEUR)
    ada.send("dispute", id=1, coup=coup, text="Was that right?")
    assert ada.next("answer")["ok"]
    live.do("note", coup=coup, text=SECRET)
    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason=SECRET)
    live.do("void", coup=coup, reason=SECRET)
    live.do("adjust", id=ada.name, player=ada.name, cents=1_00, reason=SECRET)
    ada.bet(live.open().coup)
    live.do("void", reason=SECRET)
    live.do("block", player=ada.name, reason=SECRET)
    live.do("answer", coup=coup, player=ada.name, verdict="upheld", text="It was not")
    until(lambda: ada.next("notice")["notice"]["kind"] == "answered")
    kinds = [each["notice"]["kind"] for each in ada.of_type("notice")]
    assert kinds == ["corrected", "voided", "voided", "answered"]

    def ask(name, **fields):
        ada.send("query", id=2, query={"ask": name, **fields})
        return ada.next("answer")

    until(lambda: f'"coup": {coup + 1},' in json.dumps(ask("coups", limit=1)))
    assert all(ask(name)["ok"] for name in ("betting_list", "statement", "coups", "records"))
    assert not any(ask(name, coup=coup)["ok"] for name in ("timeline", "log", "alarms"))
    again = seat(gateway, ada.name)
    assert again.state["player"]["notices"][-1]["text"] == "It was not"
    assert SECRET not in json.dumps(ada.heard + again.heard)
