"""What a casino's wallet answers. An input is a status, a space and a body."""

from typing import Final

from croupier.wallets.interface import DeclinedError, Transaction, WalletError
from croupier.wallets.softswiss_messages import MAX_CENTS, read_answer
from fuzz.target import Target, check_message

_DEBIT: Final = Transaction("t1", "debit", "r1", 10_00)


def check_answer(data: bytes) -> None:
    word, _, body = data.partition(b" ")
    status = int(word) if word.isdigit() and len(word) == 3 else 200
    for transaction in (None, _DEBIT, Transaction("t2", "finish", "r1")):
        balance: int | None = None
        try:
            balance = read_answer(status, body, transaction)
        except WalletError as error:
            check_message(str(error))
            if isinstance(error, DeclinedError):
                assert status == 400, "only a 400 says that no money moved"
                balance = error.balance
        else:
            assert status == 200
            assert transaction is not _DEBIT or b'"t1"' in body or b"\\u" in body
        assert balance is None or (type(balance) is int and abs(balance) <= MAX_CENTS)


TARGETS: Final = {
    "wallet-answer": Target(
        check_answer,
        [
            b'200 {"balance": "90.129999"}',
            b'200 {"round_id": "x", "balance": "-0.5", "transactions":'
            b' [{"id_provider": "t1", "id": "y", "bonus_amount": "0.00"}]}',
            b'400 {"code": "invalid_argument", "msg": "No funds", "meta":'
            b' {"api_code": "100", "api_message": "No funds", "balance": "0.01"}}',
            b'400 {"code": "invalid_argument", "meta": {"api_code": "403", "api_message": ""}}',
            b'500 {"code": "internal", "meta": {"api_code": "500", "api_message": "Unknown"}}',
        ],
    )
}
