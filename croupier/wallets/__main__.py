"""The wallet process that `croupier serve` starts beside its table."""

from croupier.child import run_child
from croupier.wallets.process import run_wallets

if __name__ == "__main__":
    run_child("wallet", run_wallets)
