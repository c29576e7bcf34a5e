import io
import subprocess
import sys

import pytest
from babel.messages import Catalog
from babel.messages.pofile import read_po

from croupier import locales
from croupier.locales import LANGUAGES, read_catalogue, update

HEADER = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
CARDS = 'msgid "A card for {row}"\nmsgid_plural "{count} cards for {row}"\n'
SOUND = (
    'msgid "Shoe {shoe}"\nmsgstr "Sabot {shoe}"\n\n'
    f'{CARDS}msgstr[0] "Une carte pour {{row}}"\nmsgstr[1] "{{count}} cartes pour {{row}}"\n\n'
)


@pytest.fixture
def source():
    source = Catalog()
    source.add("Shoe {shoe}")
    source.add(("A card for {row}", "{count} cards for {row}"))
    return source


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("domain", update.DOMAINS)
def test_each_catalogue_matches_the_source(domain, language):
    faults = list(update.faults(read_catalogue(domain, language), update.template(domain)))
    assert faults == [], "run python -m croupier.locales.update, and translate what it lists"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SOUND, []),
        (SOUND.partition("\n\n")[2], ["missing"]),
        (SOUND + 'msgid "Old"\nmsgstr "Vieux"\n', ["stale"]),
        (SOUND + '#~ msgid "Old"\n#~ msgstr "Vieux"\n', ["stale"]),
        ("#, fuzzy\n" + SOUND, ["fuzzy"]),
        (SOUND.replace("Sabot {shoe}", ""), ["untranslated"]),
        (SOUND.replace("Une carte pour {row}", ""), ["untranslated"]),
        (SOUND.replace("Sabot {shoe}", "Sabot {sabot}"), ["wrong placeholders"]),
        (SOUND.replace("Sabot {shoe}", "Sabot {shoe} {"), ["wrong placeholders"]),
        (SOUND.replace("Une carte pour {row}", "Une carte"), ["wrong placeholders"]),
        (SOUND.replace("{count} cartes", "Des cartes"), ["wrong placeholders"]),
    ],
)
def test_each_kind_of_fault_is_found(source, text, expected):
    faults = update.faults(read_po(io.StringIO(HEADER + text), "fr"), source)
    assert [fault.partition(":")[0] for fault in faults] == expected


def test_an_update_keeps_translations_drops_the_stale_and_starts_a_language(
    source, tmp_path, monkeypatch
):
    monkeypatch.setattr(locales, "FOLDER", tmp_path)
    (tmp_path / "fr").mkdir()
    (tmp_path / "fr/staff.po").write_text(HEADER + SOUND + 'msgid "Old"\nmsgstr "Vieux"\n')
    source.add("Burn")
    assert update.update("staff", "fr", source) == ["untranslated: 'Burn'"]
    french = read_catalogue("staff", "fr")
    assert french["Shoe {shoe}"].string == "Sabot {shoe}"
    assert list(update.faults(french, source)) == ["untranslated: 'Burn'"]
    assert len(update.update("staff", "pl", source)) == 3
    assert read_catalogue("staff", "pl")["A card for {row}"].string == ("", "", "")


def test_the_table_does_not_load_babel():
    code = "import sys, croupier.locales, croupier.server.core; sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
