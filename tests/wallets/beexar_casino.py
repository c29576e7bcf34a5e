"""Beexar's own `WalletServer` on loopback, which checks signatures and fields, over our ledger."""

import contextlib
import http.server
import threading

from beexar import Money, WalletError, WalletServer, types
from beexar.wallet import route_from_path

from simulators.casino.ledger import Account, Refusal, Transaction


class _Handler:
    def __init__(self, ledger):
        self._ledger = ledger

    def balance(self, request, _):
        return types.BalanceResult(self._do(request, lambda its: self._ledger.balance(*its)))

    def finish(self, request, _):
        balance = self._do(request, lambda its: self._ledger.finish(its, request.round_id))
        return types.FinishResult(balance)

    def bet_win(self, request, _):
        moves = [
            Transaction(each.id_provider, each.type, int(each.amount.format(2).replace(".", "")))
            for each in request.transactions
        ]
        balance = self._transact(request, request.round_id, moves)
        results = [types.BetWinTransactionResult(each.id, "theirs") for each in moves]
        return types.BetWinResult(round_id="theirs", balance=balance, transactions=results)

    def rollback(self, request, _):
        moves = [
            Transaction(each.id_provider, "rollback", original=each.original_id_provider)
            for each in request.transactions
        ]
        balance = self._transact(request, request.round_id_provider, moves)
        results = [types.RollbackTransactionResult(each.id, "") for each in moves]
        return types.RollbackResult(round_id="theirs", balance=balance, transactions=results)

    def _transact(self, request, round_id, moves):
        transact = self._ledger.transact
        return self._do(request, lambda its: transact(its, round_id, moves, request.finished))

    def _do(self, request, act):
        account = Account(request.account_id, request.currency)
        try:
            return Money.from_minor_units(act(account), 2)
        except Refusal as refusal:
            balance = Money.from_minor_units(self._ledger.balances.get(account, 0), 2)
            raise WalletError.with_api_code(str(refusal.code), str(refusal), balance) from None


@contextlib.contextmanager
def serving_beexar(ledger, secret):
    """Gives the `url`."""
    wallet = WalletServer(_Handler(ledger), secret)

    class Binding(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            route = route_from_path(self.path)
            answer = wallet.dispatch(route, body, self.headers["X-REQUEST-SIGN"])
            with contextlib.suppress(ConnectionError):
                self.send_response(answer.status)
                self.end_headers()
                self.wfile.write(answer.body)

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Binding) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/api/v2/"
        finally:
            server.shutdown()
            thread.join()
