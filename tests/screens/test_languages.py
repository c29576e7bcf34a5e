from datetime import date

import pytest

from croupier.game.bets import PAY_TABLE
from croupier.locales import bet_names, phrases
from croupier.locales.formats import format_day, format_money, language_name
from croupier.locales.phrases import Phrase, Plural
from croupier.settings import TableSettings


def plain(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("cents", "currency", "language", "style", "written"),
    [
        (1234_50, "EUR", "en", {}, "€1,234.50"),
        (1234_50, "EUR", "fr", {}, "1 234,50 €"),
        (1234_00, "EUR", "de", {"short": True}, "1.234 €"),
        (2_50, "JPY", "en", {"short": True}, "¥2.50"),
        (-5_00, "CHF", "en", {}, "−CHF 5.00"),
        (5_00, "XYZ", "fr", {"signed": True}, "+5,00 XYZ"),
        (0, "USD", "en", {"signed": True}, "$0.00"),
        (2**63 - 1, "GBP", "en", {}, "£92,233,720,368,547,758.07"),
    ],
)
def test_money_is_written_in_the_language_and_to_the_cent(
    cents, currency, language, style, written
):
    assert plain(format_money(cents, currency, language, **style)) == written


def test_days_and_languages_have_their_own_names():
    assert [format_day(date(2026, 3, 5), each) for each in ("en", "fr")] == ["5 Mar", "5 mars"]
    assert [language_name(each) for each in ("en", "fr")] == ["English", "Français"]


@pytest.mark.parametrize(
    ("count", "english", "french"),
    [
        (0, "0 players", "0 joueur"),
        (1, "1 player", "1 joueur"),
        (1200, "1,200 players", "1 200 joueurs"),
    ],
)
def test_a_plural_follows_its_language_s_rule(count, english, french):
    players = Plural("{count} player", "{count} players")
    assert players("en", count=count) == english
    assert plain(players("fr", count=count)) == french


def test_text_with_no_translation_stays_in_english():
    assert Phrase("Only {who}")("fr", who="{me}") == "Only {me}"


def test_the_switch_goes_round_every_language(monkeypatch):
    monkeypatch.setattr(phrases, "LANGUAGES", ("en", "fr", "it"))
    assert [phrases.next_language(each) for each in ("en", "fr", "it")] == ["fr", "it", "en"]


def test_a_table_s_language_needs_a_catalogue():
    assert TableSettings(language="fr").language == "fr"
    with pytest.raises(ValueError, match="'xx' is not one of en, "):
        TableSettings(language="xx")


def test_every_bet_has_a_name():
    assert set(bet_names.NAMES) == {payoff.on for payoff in PAY_TABLE.payoffs}
