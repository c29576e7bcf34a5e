import json

from tests.harness import croupier


def simulate(*arguments):
    return croupier("simulate", *arguments)


def test_the_seed_that_is_printed_deals_the_same_coups_again():
    first = json.loads(simulate("--coups", "500", "--json").stdout)
    again = json.loads(simulate("--coups", "500", "--json", "--seed", str(first["seed"])).stdout)
    assert first == again
    assert first["bets"]["red"].keys() == {"returned", "low", "high", "exact"}


def test_each_return_stands_beside_the_exact_one():
    done = simulate("--coups", "2000", "--seed", "1")
    (line,) = [line for line in done.stdout.splitlines() if line.startswith("Après")]
    _, returned, low, _, high, exact = line.replace("%", "").split()
    assert float(low) < float(returned) < float(high)
    assert (exact, done.stderr) == ("98.639", "")


def test_no_coups_is_wrong_usage():
    assert simulate("--coups", "0").returncode == 2
