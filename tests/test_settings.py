import re
import stat
from datetime import time

import pytest

from croupier.admin.new_table import make_table
from croupier.errors import CroupierError
from croupier.settings import Settings, load_settings
from tests.harness import croupier


@pytest.fixture
def load(tmp_path):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "table.toml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "table.toml")

    return load_text


def test_every_setting_has_a_default_and_init_writes_those(load, tmp_path):
    folder = make_table(tmp_path / "table")
    assert load("") == load_settings(folder.settings) == Settings()
    text = folder.settings.read_text()
    for key in Settings().for_the_record():
        assert re.search(rf"^(# )?{key.split('.')[1]} = ", text, re.MULTILINE), key


def test_an_origin_is_written_as_a_browser_writes_it(load):
    given = '["HTTPS://Casino.Example:443/", "http://café.example:8080"]'
    origins = load(f"[gateway]\nframe_origins = {given}").gateway.frame_origins
    assert origins == ["https://casino.example", "http://xn--caf-dma.example:8080"]


def test_secrets_are_fresh_and_owner_only(tmp_path):
    one, other = make_table(tmp_path / "one"), make_table(tmp_path / "other")
    for path in [*one.secrets.iterdir(), one.journal]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert one.token_key.read_bytes() != other.token_key.read_bytes()
    assert one.operator_key.read_bytes() != other.operator_key.read_bytes()
    with pytest.raises(CroupierError, match="holds a table already"):
        make_table(one.path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it_reads_the_same(load, encoding):
    settings = load('# après\r\n[table]\r\ncut = 30\r\nday_starts = "5:30"\r\n', encoding)
    assert (settings.table.cut, settings.table.day_starts) == (30, time(5, 30))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[table]\nlimit = 2", r"table.limit is not a setting \(perhaps table.limits\)"),
        ("[tabel]\ncut = 2", "tabel is not a setting"),
        ('[table]\n"cut\u200b" = 2', r"table.cut\\u200b is not a setting \(perhaps table.cut\)"),
        ('"\\u001b[2Japrès\\n" = 2', r", \\x1b\[2Japrès\\n is not a setting"),
        ("[table]\nlimits = 8", "table.limits"),
        ("[table]\nlimits = true", "table.limits"),
        ('[table]\nmode = "auto"', "table.mode"),
        ('[table]\nid = "a.b"', "table.id"),
        ('[table]\ntime_zone = "Europe"', "table.time_zone"),
        ('[table]\nday_starts = "25:00"', "table.day_starts"),
        ("[table]\ncountdown_s = nan", "table.countdown_s"),
        ('[gateway]\nlisten = "8031"', "gateway.listen"),
        ('[gateway]\nlogin_url = "javascript:alert(1)"', "gateway.login_url"),
        ('[gateway]\npublic_url = "https://a.example/?b"', "gateway.public_url"),
        ('[gateway]\nframe_origins = ["https://*.example"]', "gateway.frame_origins.1"),
        ('[gateway]\nframe_origins = ["https://a.example/games"]', "gateway.frame_origins.1"),
        ('[gateway]\nframe_origins = ["https://a.example;b"]', "gateway.frame_origins.1"),
        ('[gateway]\nframe_origins = ["https://a.example:x"]', "gateway.frame_origins.1"),
        ('[table]\nname = " "', "table.name"),
        ("[operator]\ntoken_key = [1]", "operator.token_key is wrong: give the name"),
        ('[[publish]]\nurl = "x"', "publish.1.kind is missing"),
        ("table = 3", "should be a section"),
        ("[table\n", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(load, text, named):
    with pytest.raises(CroupierError, match=named):
        load(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("a = " + "[" * 5000 + "]" * 5000, "more than 16 deep"),
        ("a = " + '["]",\n' * 5000, "more than 16 deep"),
        ("a = " + "{b = " * 5000, "more than 16 deep"),
        ('a = ["""x"""", ' + "[" * 5000, "more than 16 deep"),
        ("a." * 100_000 + "a = 1", "more than 16 parts"),
        ("[" + '"a" . ' * 5000 + "a]", "more than 16 parts"),
        ("table.cut = " + "1" * 5000, "more than 100 characters"),
        ("table.cut = 0x" + "f_f" * 5000, "more than 100 characters"),
        ("timed.draw_s = 1." + "1" * 5000, "more than 100 characters"),
        ("timed.draw_s = 1e999", "timed.draw_s"),
        ('a = "' + '\\"' * 100_000, "not valid TOML"),
        ("#" * 2_000_000, "larger than 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_past_a_limit_is_refused_with_it(load, text, limit):
    with pytest.raises(CroupierError, match=limit):
        load(text)


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_strings_and_comments_count_toward_no_limit(load, quote):
    odd = "[{." * 50 + "7" * 5000
    settings = load(f"# it's {odd}\n[shoe]\nport = {quote}{odd}{quote}")
    assert settings.shoe.port == odd


def test_a_publisher_s_secret_stays_out_of_the_record(load):
    settings = load('[[publish]]\nkind = "webhook"\nsecret = "whsec_hush"')
    assert "hush" not in str(settings.for_the_record())


@pytest.mark.parametrize("command", ["serve", "verify", "token", "export", "backup"])
def test_a_missing_folder_gets_one_sentence(tmp_path, command):
    more = {"token": ["ada"], "backup": [tmp_path / "b"], "export": ["--format", "csv"]}
    refused = croupier(command, tmp_path / "nowhere", *more.get(command, []))
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "croupier init" in refused.stderr
