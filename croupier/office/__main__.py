"""The back office that `croupier serve` starts beside its table."""

from croupier.child import run_child
from croupier.office.office import run_office

if __name__ == "__main__":
    run_child("office", run_office)
