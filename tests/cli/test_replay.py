import json
import subprocess
import sys

import pytest

TWO_COUPS = "KS QH JD AC TH TS 9C 2D\nKH QH JD 6C TS TS 9C 4D\n"


def replay(*arguments, stdin=b""):
    command = [sys.executable, "-m", "croupier", "replay", *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_list_gives_a_result_a_line(tmp_path, encoding):
    path = tmp_path / "shoe.csv"
    path.write_text("card\n" + TWO_COUPS.replace("TH", "10♥"), encoding, newline="\r\n")
    code, out, err = replay(path, "--json")
    first, second = map(json.loads, out.splitlines())
    assert (code, err) == (0, "")
    assert (first["coup"], first["winner"], first["colour"]) == (1, "tie", None)
    assert second == {
        "coup": 2,
        "black": ["KH", "QH", "JD", "6C"],
        "red": ["TS", "TS", "9C", "4D"],
        "black_total": 36,
        "red_total": 33,
        "winner": "red",
        "colour": "couleur",
        "call": "Rouge gagne et la couleur",
    }


def test_what_is_passed_over_or_left_over_is_reported():
    code, out, err = replay("-", stdin=f"Shoe 12\n{TWO_COUPS}5H 6H".encode())
    assert (code, len(out.splitlines())) == (0, 2)
    assert " ".join(out.split()).startswith("1 Black 31: KS QH JD AC Red 31: TH TS 9C 2D Un après")
    assert err.splitlines() == [
        "Line 1 was taken for a header: 'Shoe 12'.",
        "2 cards are left over, too few for a coup: 5H 6H.",
    ]


@pytest.mark.parametrize(
    ("stdin", "cause"),
    [
        pytest.param(f"{TWO_COUPS}1H".encode(), "line 3, '1H' is not a card", id="unknown card"),
        pytest.param(b"card\n", "no cards", id="empty"),
        pytest.param(b"\n" * (2**20 + 1), "larger than 1 MiB", id="huge"),
    ],
)
def test_a_bad_list_gives_one_sentence_and_no_results(stdin, cause):
    code, out, err = replay("-", stdin=stdin)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_a_missing_file_is_named(tmp_path):
    path = tmp_path / "absent.txt"
    assert replay(path) == (1, "", f"{path}: No such file or directory.\n")
