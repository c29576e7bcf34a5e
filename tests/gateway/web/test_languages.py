"""Which language the page takes, and that a catalogue is all that a new one needs."""

import shutil

import pytest
from playwright.sync_api import expect

from croupier import locales
from croupier.gateway import catalogues
from tests.gateway.web.places import ready
from tests.harness import LiveTable

POLISH = """
msgid ""
msgstr ""
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;"

msgid "Undo"
msgstr "<b>Cofnij</b>"

#, fuzzy
msgid "Clear"
msgstr "Jasny"

msgid "Repeat"
msgstr ""

msgid "{count} card"
msgid_plural "{count} cards"
msgstr[0] "{count} karta"
msgstr[1] "{count} karty"
msgstr[2] "{count} kart"
"""


@pytest.mark.parametrize(
    ("locale", "query", "undo"),
    [
        ("fr-CA", "", "Annuler"),
        ("de-DE", "", "Undo"),
        ("en-GB", "?lang=fr", "Annuler"),
        ("fr-FR", "?lang=en", "Undo"),
        ("fr-FR", "?lang=constructor", "Annuler"),
    ],
)
def test_the_address_comes_before_the_browser(live, tab, locale, query, undo):
    tab(locale=locale).join(f"{live.url}/{query}").shows("#undo", undo)


def test_the_players_choice_comes_first_and_lasts(live, tab):
    watcher = tab().join(f"{live.url}/?lang=en")
    watcher.shows("#language", "FR")
    watcher("#language").click()
    watcher.shows("#limits", "2 €–41 €")
    watcher.page.reload()
    watcher.shows("#undo", "Annuler")
    expect(watcher("#rack")).to_have_attribute("aria-label", "Jeton à placer")
    watcher("#language").click()
    watcher.shows("#undo", "Undo")


def test_a_french_table_shows_no_english_while_it_loads(tmp_path, tab):
    with LiveTable(tmp_path, table={"language": "fr"}) as table:
        watcher, held = tab(), []
        watcher.page.route("**/catalogues.js", lambda route: held.append(route))
        watcher.page.route_web_socket("**/feed", lambda _: None)
        with watcher.page.expect_request("**/catalogues.js"):
            watcher.page.goto(ready(table).url, wait_until="commit")
        watcher.shows("#undo", "Undo")
        assert set(watcher("body").inner_text().split()) == {"Trente", "et", "Quarante", "–"}
        held[0].continue_()
        watcher.shows("#call", "Connexion à la table…")
        expect(watcher("#undo")).to_be_visible()
        watcher.page.goto("about:blank")


def test_a_new_language_is_one_catalogue(live, tab, tmp_path, monkeypatch):
    shutil.copytree(locales.FOLDER / "fr", tmp_path / "fr")
    (tmp_path / "pl_PL").mkdir()
    (tmp_path / "pl_PL/page.po").write_text(POLISH)
    monkeypatch.setattr(locales, "FOLDER", tmp_path)
    monkeypatch.setattr(catalogues, "LANGUAGES", ("en", "fr", "it", "pl_PL"))
    script = catalogues.catalogues_script()
    watcher = tab(locale="pl")
    watcher.page.route(
        "**/catalogues.js", lambda route: route.fulfill(body=script, content_type="text/javascript")
    )
    watcher.join(live.url)
    watcher.shows("#undo, #clear, #repeat", ["<b>Cofnij</b>", "Clear", "Repeat"])
    watcher.shows("#limits", "2 €–41 €")
    counted = """import("./static/lib/language.js").then(({ tn }) =>
        [1, 2, 5, 22].map((count) => tn("{count} card", "{count} cards", count)))"""
    assert watcher.page.evaluate(counted) == ["1 karta", "2 karty", "5 kart", "22 karty"]
    for language in ("en", "fr", "pl-PL"):
        watcher("#language").click()
        expect(watcher("html")).to_have_attribute("lang", language)
        if language == "en":
            assert watcher.page.evaluate(counted)[:2] == ["1 card", "2 cards"]
