from croupier.game.cards import DECK
from croupier.screens.supervisor.proving import ProvingPage
from croupier.screens.supervisor.reports import ReportsPage
from tests.harness import RED_COULEUR, REFAIT, LiveTable
from tests.screens.supervisor.sitting import cells, click, words, write
from tests.screens.support import playing, wait


def test_a_call_is_answered(live, simon):
    live.do("call")
    simon.sees("The croupier is calling you.")
    click(simon.tile, "Resume play")
    wait(lambda: not live.status().holds)


def test_a_table_closes_after_the_coup_in_play_and_opens_again(live, simon):
    live.open()
    click(simon.tile, "Close after this coup")
    wait(lambda: live.status().closing)
    assert live.deal(REFAIT).phase == "closed"
    click(simon.tile, "Open table")
    wait(lambda: live.status().phase == "idle")


def test_an_offline_reader_offers_manual_mode(live, simon):
    live.unplug()
    click(simon.tile, "Switch manual mode on")
    wait(lambda: live.status().manual)


def test_a_correction_in_play_waits_if_another_card_comes(live, simon):
    live.open()
    live.do("close")
    live.scan("KD QS")
    wait(lambda: len(simon.window.link.state.felt) == 2)
    click(simon.tile, "Correct…")
    form = simon.form()
    write(form.cards, "KD JS")
    wait(lambda: form.previewed)
    live.scan("9H")
    simon.sees("The table has moved on", form)
    assert not form.commit.isEnabled()
    click(form, "Look again")
    write(form.cards, "KD JS 9H")
    simon.commit(reason="Misread")
    assert live.status().black == ("KD", "JS", "9H")


def test_a_proof_names_the_missing_card(live, simon):
    proving = simon.open(ProvingPage)
    click(proving, "Prove all 312 cards")
    wait(lambda: live.status().proving)
    live.send(" ".join((DECK * 6)[:-1]))
    simon.sees("311 of 312 scanned")
    click(proving, "All are scanned")
    simon.sees("1 missing, 0 extra")
    assert proving.first.cards == (DECK[-1],)


def test_the_report_sums_the_day(live, sit):
    with playing(live, "ada") as ada:
        ada.bet(live.open().coup, black=10_00)
        live.deal(RED_COULEUR)
    reports = sit(live).sign_in().open(ReportsPage)
    wait(lambda: reports.refresh() or "+€10.00" in words(reports))
    assert {"1", "€10.00", "€0.00", "+€10.00", "+€0.11"} <= set(cells(reports.listing)[0])


def test_one_sign_in_serves_several_tables_and_a_lost_one_is_shown(live, sit, tmp_path):
    (tmp_path / "other").mkdir()
    with LiveTable(tmp_path / "other", table={"id": "table-2"}) as other:
        simon = sit(live, other).sign_in()
        other.do("call")
        simon.sees("The croupier is calling you.", simon.tiles[1])
    simon.sees("Cut off", simon.tiles[1])
    simon.sees("Between coups", simon.tiles[0])


def test_an_idle_screen_locks_once_the_coup_is_over(live, sit):
    live.open()
    simon = sit(live, idle_ms=1).sign_in()
    wait(lambda: simon.window.tables.idle.is_long)
    assert simon.window.tables.is_unlocked
    live.do("cancel")
    wait(lambda: not simon.window.tables.is_unlocked)
    assert simon.page is simon.window.sign_ins[simon.window.link]
