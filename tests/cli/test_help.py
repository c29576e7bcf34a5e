import re

import pytest

from tests.harness import croupier


@pytest.mark.parametrize("group", [(), ("staff",)])
def test_a_list_of_commands_cuts_no_summary_short(group):
    _, _, commands = croupier(*group, "--help").stdout.partition("Commands:")
    assert "sign in" in commands
    assert "..." not in commands


def test_a_flag_is_not_shown_as_taking_a_value():
    assert re.search(r"--headless +No console", croupier("demo", "--help").stdout)


def test_wrong_usage_is_one_whole_line():
    option = "--" + "long" * 30
    refused = croupier("odds", option)
    assert refused.returncode == 2
    assert option in refused.stderr.splitlines()[-1]
