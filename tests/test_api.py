import subprocess
import sys

from croupier import api
from tests.publish.manual import quoted_after


def test_the_manual_lists_the_whole_api_and_nothing_else():
    public = {name for name in vars(api) if not name.startswith("_")}
    assert quoted_after("The Python API", 1) == set(api.__all__) == public


def test_importing_it_loads_no_other_package():
    script = (
        "import sys; before = set(sys.modules); import croupier.api;"
        "print(*sorted({n.split('.')[0] for n in set(sys.modules) - before}"
        " - sys.stdlib_module_names))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert loaded.split() == ["croupier", "drivers"]
