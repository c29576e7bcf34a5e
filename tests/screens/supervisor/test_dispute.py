"""From a player's query to their corrected balance."""

import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel

from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.players import PlayersPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from tests.harness import BLACK_COULEUR, RED_COULEUR, RED_INVERSE
from tests.screens.casinos import BLACK_WINS
from tests.screens.supervisor.sitting import cells, click, words, write
from tests.screens.support import playing, wait

ADA = "<b>ada</b>"


@pytest.fixture
def ada(live):
    """She lost 10.00 on Black in coup 2 of three, and has queried it."""
    with playing(live, ADA) as ada:
        live.deal(RED_INVERSE)
        live.open()
        assert ada.bet(2, black=10_00)["type"] == "accepted"
        live.deal(RED_COULEUR)
        assert ada.next("settled")["balance"] == 90_00
        live.deal(BLACK_COULEUR)
        ada.query(2, "<i>That was a two</i>")
        yield ada


def find_coup(simon, number):
    review = simon.open(ReviewPage)
    write(review.coup, str(number), enter=True)
    wait(lambda: review.record.summary and review.record.summary.coup == number)
    return review.record


def test_from_the_search_to_the_corrected_balance(live, ada, simon):
    wait(lambda: simon.window.link.state.health.alarms)
    review = simon.open(ReviewPage)
    write(review.player, ADA, enter=True)
    wait(lambda: [row[0] for row in cells(review.results)] == ["2"])
    simon.sees("<b>ada</b> asks: <i>That was a two</i>")
    assert "37 43 0d" in [row[3] for row in cells(review.record.timeline)]

    click(review, "Correct…")
    form = simon.form()
    write(form.cards, BLACK_WINS.lower())
    wait(lambda: form.previewed)
    assert "Before: 36–33 Red, Couleur" in words(form)
    assert "After: 31–33 Black, Inverse" in words(form)
    assert cells(form.gains) == [[ADA, "", "+€20.00", "€110.00"]]
    assert live.balance(ADA) == 90_00
    click(form, "Correct coup 2")
    simon.sees("Fill in the reason.", form)
    simon.commit(reason="The video shows 2♣")

    told = ada.next("settled")
    assert (told["coup"], told["revision"], told["net"], told["balance"]) == (2, 2, 10_00, 110_00)
    simon.sees("Corrected, revision 2")
    players = simon.open(PlayersPage)
    write(players.name, ADA, enter=True)
    simon.sees("€110.00", players.balance)
    log = simon.open(LogPage).listing
    wait(lambda: any("The video shows 2♣" in row[4] and row[2] == "simon" for row in cells(log)))
    labels = [each for each in simon.window.findChildren(QLabel) if "<" in each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}


def test_a_query_is_an_alarm_that_leads_to_its_coup_and_is_acknowledged_by_name(ada, simon):
    alarms = simon.open(AlarmsPage)
    simon.sees("<i>That was a two</i>")
    click(alarms, "Review the coup")
    simon.sees("Coup 2")
    simon.open(AlarmsPage)
    write(alarms.detail.note, "The seven is plain", enter=True)
    wait(lambda: not alarms.listing.records)
    alarms.which.setCurrentIndex(everything := alarms.which.findData("all"))
    alarms.which.activated.emit(everything)
    simon.sees("Acknowledged by simon")


def answer(simon, verdict, text):
    form = simon.form()
    assert "The player reads your answer" in words(form)
    assert "<i>That was a two</i>" in words(form)
    click(form, "Send to the player")
    simon.sees("Choose a verdict.", form)
    field = form.fields["Answer"]
    wait(lambda: field.height() >= field.minimumSizeHint().height())
    form.findChildren(QComboBox)[-1].setCurrentText(verdict)
    simon.commit(answer=text)


def test_an_answer_on_the_alarm_closes_it_and_reaches_the_player(live, ada, simon):
    alarms = simon.open(AlarmsPage)
    simon.sees("<i>That was a two</i>")
    click(alarms, "Answer…")
    answer(simon, "Rejected", "It was a seven")
    notice = ada.next("notice")["notice"]
    assert (notice["coup"], notice["verdict"], notice["text"]) == (2, "rejected", "It was a seven")
    wait(lambda: not alarms.listing.records)
    wait(lambda: live.status().health.alarms == 0)
    alarms.which.setCurrentIndex(everything := alarms.which.findData("all"))
    alarms.which.activated.emit(everything)
    simon.sees("The player was answered")
    assert not alarms.detail.answer.isVisible()


def test_an_answer_in_review_is_in_the_players_copy_and_in_no_other(live, ada, simon, tmp_path):
    with playing(live, "ben") as ben:
        ben.query(2, "And mine?")
    live.do("answer", coup=2, player="ben", verdict="rejected", text="Only for ben")
    record = find_coup(simon, 2)
    simon.sees("<b>ada</b> asks")
    click(record, "Answer…")
    answer(simon, "Upheld", "It was a two indeed")
    wait(lambda: any("was upheld" in row[2] for row in cells(record.timeline)))
    assert not record.answer.isVisible()

    write(record.whose.name, ADA, enter=True)
    wait(lambda: record.summary)
    record.save_pdf(pdf := tmp_path / "coup.pdf")
    simon.sees("is saved as")
    text = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
    assert "It was a two indeed" in text
    assert "Only for ben" not in text


def test_cards_that_do_not_fit_cannot_be_committed(ada, simon):
    click(find_coup(simon, 2), "Correct…")
    form = simon.form()
    for typed, complaint in (("KD QS 9H", "Black row reaches only 29"), ("KD QX", "QX")):
        write(form.cards, typed)
        wait(lambda: complaint in form.problem.text())  # noqa: B023
        assert not form.commit.isEnabled()


def test_cards_beyond_the_end_are_burned_only_if_that_is_ticked(ada, simon):
    click(find_coup(simon, 2), "Correct…")
    form = simon.form()
    write(form.cards, f"{BLACK_WINS} 3D 4D")
    simon.sees("The coup ends before your last card", form)
    assert not form.commit.isEnabled()
    assert form.burn_rest.text().endswith("3♦ 4♦")
    form.burn_rest.setChecked(True)
    wait(lambda: form.previewed)
    write(form.cards, f"{BLACK_WINS} 3D")
    assert not form.burn_rest.isChecked()
    wait(lambda: not form.burn_rest.isHidden())
    form.burn_rest.setChecked(True)
    simon.sees("After: 31–33 Black, Inverse, with 3♦ burned", form)
    simon.commit(reason="One card too many was drawn")
    assert ada.next("settled")["balance"] == 110_00


def test_the_preview_of_the_coup_in_play_shows_what_would_be_paid(live, ada, simon):
    ada.bet(live.open().coup, black=10_00)
    live.do("close")
    live.scan(RED_COULEUR)
    click(find_coup(simon, 4), "Correct…")
    form = simon.form()
    write(form.cards, BLACK_WINS)
    simon.sees("Would be paid before: €0.00 · after: €20.00", form)
    assert "Before: 36–33 Red, Couleur" in words(form)
    assert cells(form.gains) == [[ADA, "€0.00", "€20.00", "+€20.00"]]
    write(form.cards, "KD QS 9H")
    simon.sees("Would be paid before: €0.00 · after: no result yet", form)
    assert "The stakes stay" in form.gains.notice


def test_a_void_returns_the_stake(ada, simon):
    click(find_coup(simon, 2), "Void…")
    simon.commit(reason="A card was marked")
    assert ada.next("settled")["balance"] == 100_00
    simon.sees("Void, revision 2")


def test_a_replay_steps_card_by_card_and_says_that_it_is_one(ada, simon):
    replay = find_coup(simon, 2).replay
    click(replay, "Replay card by card")
    click(replay, "Next card ▶")
    assert "REPLAY, not live" in words(replay)
    assert replay.rows.black.accessibleName() == "BLACK 20: K♦ Q♠"
    click(replay, "End replay")
    assert "As it stands: 36–33 Red, Couleur" in words(replay)


def test_the_record_is_one_page_of_pdf(ada, simon, tmp_path):
    record = find_coup(simon, 2)
    click(record, "Note…")
    simon.commit(note="=1+1 <u>seen</u>")
    wait(lambda: any(step.kind == "noted" for step in record.timeline.records))
    record.save_pdf(path := tmp_path / "coup.pdf")
    simon.sees("Coup 2 is saved")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True).stdout
    assert text.count("\f") == 1
    for expected in (ADA, "=1+1 <u>seen</u>", "Rouge gagne et la couleur", "claire"):
        assert expected in text


def test_a_mistyped_name_in_a_record_is_pointed_out_and_gets_no_pdf(ada, simon):
    record = find_coup(simon, 2)
    write(record.whose.name, "<b>adda</b>", enter=True)
    simon.sees(f"No player is called “<b>adda</b>”. Names like it: {ADA}.")
    assert not record.pdf.isEnabled()
    write(record.whose.name, ADA, enter=True)
    wait(lambda: record.pdf.isEnabled())
    assert not record.mistyped.isVisible()


def test_a_balance_is_adjusted_and_a_player_blocked(live, ada, simon):
    players = simon.open(PlayersPage)
    write(players.name, ADA, enter=True)
    click(players, "Adjust the balance…")
    simon.commit(amount="2,50", reason="Goodwill")
    assert live.balance(ADA) == 92_50
    click(players, "Block…")
    simon.commit(reason="Asked for by the platform")
    simon.sees("Blocked", players.status)
    assert ada.bet(live.open().coup, red=5_00)["type"] == "refused"


@pytest.mark.parametrize("kind", [ReviewPage, LogPage, ReportsPage])
def test_a_bad_date_is_named_until_it_is_mended(simon, kind):
    page = simon.open(kind)
    write(page.period.since, "2026-02-30", enter=True)
    assert "2026-02-30" in words(page)
    write(page.period.since, "2026-02-28", enter=True)
    assert not page.problem.isVisible()
