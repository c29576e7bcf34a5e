import pytest

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.server import preflight
from croupier.settings import Settings, load_settings
from tests.drivers.support import told


@pytest.fixture
def check(tmp_path):
    def check(text):
        folder = Folder(tmp_path)
        folder.settings.write_text(text)
        settings = load_settings(folder.settings)
        preflight.check_readers(settings, folder)
        return settings, folder

    return check


@pytest.mark.parametrize("section", ["shoe", "witness"])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('framing = "9E1"', "framing is wrong: give 7 or 8"),
        ('flow = "xonxoff"', "flow is wrong"),
        ('rts = "low"', "rts is wrong"),
        ('no_read = "FAIL"', "no_read is wrong"),
        ('ignore = ["PING", ""]', "ignore.2 is wrong"),
        ('ignore = ["*"]', "ignore has"),
        ("end_ms = -1", "end_ms is wrong"),
        ("end_ms = 5\nbaud = 300", "end_ms under 67"),
        ('check = "crc"', "check is wrong"),
        ('protocol = "ssi"\ncheck = "xor"', "check does nothing"),
        ('protocol = "beetek"\nignore = ["X"]', "ignore does nothing"),
        ('protocol = "angel-eye"\nframing = "7E1"', "framing must have 8"),
        ('protocol = "beetek"\nunique_codes = true', "unique_codes is for line and ssi"),
        ("unique_codes = true", "unique_codes needs a code_map"),
        ('flow = "rtscts"\nrts = false', "rts cannot be held low"),
        ('port = "socket://127.0.0.1:1"\ndtr = false', "cannot carry dtr"),
        ("end_s = 5", r"perhaps \w+.end_ms"),
    ],
)
def test_a_wrong_setting_is_named_with_its_section(check, section, text, named):
    with pytest.raises(CroupierError, match=rf"[ \[]{section}\b.*{named}"):
        check(f"[{section}]\n{text}")


def test_a_witness_cannot_share_the_shoe_s_port_under_any_name(check, tmp_path):
    (tmp_path / "alias").symlink_to(tmp_path / "shoe")
    for name in ("shoe", "alias"):
        with pytest.raises(CroupierError, match=r"witness\.port is .*the shoe's port"):
            check(f'shoe.port = "{tmp_path}/shoe"\nwitness.port = "{tmp_path}/{name}"')


def test_each_section_makes_its_own_codec(check, tmp_path):
    (tmp_path / "tags.csv").write_text("04 a2 3b 1c,♠A\nERROR,5S\n04A23BFF,CUT\n")
    settings, folder = check('[witness]\ncode_map = "tags.csv"\nunique_codes = true')
    assert Settings.model_validate_json(settings.model_dump_json()) == settings
    assert preflight.reader_codes(settings, folder, "witness") == {"04A23B1C": "AS"}
    for section, expected in [("shoe", "unread"), ("witness", "AS")]:
        reader = preflight.reader_codec(settings, folder, section=section)
        assert told(reader.feed(b"04A23B1C\r", 0)) == [expected]
