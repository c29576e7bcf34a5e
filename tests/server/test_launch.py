import subprocess
import sys

LOADING = """
import sys
from croupier.server.launch import load_lightly

load_lightly()
import croupier.server.serve
print("rich" in sys.modules)
import rich.console
"""


def test_the_table_loads_without_rich_which_stays_there_for_whoever_wants_it():
    loaded = subprocess.run([sys.executable, "-c", LOADING], capture_output=True, text=True)
    assert (loaded.stdout, loaded.stderr) == ("False\n", "")
