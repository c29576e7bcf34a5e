"""An archived table with casinos' players, and a night in which the casinos misbehave."""

import random

from croupier.money.accounts import account_key
from tests.archive.archived import COUPS, ArchivedTable, random_slip
from tests.harness.casino import ADA, CasinoTable

ACME = {"casino": "acme", "currency": "EUR"}
KEYS = (ADA, account_key("ben", **ACME), account_key("ada", "b", "EUR"))


class ArchivedCasinoTable(ArchivedTable, CasinoTable):
    def __init__(self, path, **settings):
        self.made = []
        """When each payment was made."""
        super().__init__(path, **settings)

    def answer(self, payment, refusal=None, **more):
        if refusal is None:
            self.made.append((self.now, payment))
        super().answer(payment, refusal, **more)

    def correct(self, coup, cards):
        self.do("correct", coup=coup, cards=cards.split(), reason="video")


def play_casino_night(table, seed, coups=40, between=lambda: None):
    """Refusals, silences, late payments, corrections, write-offs and surrenders are all common."""
    chance = random.Random(seed)

    def pay_some():
        while (due := table.unpaid()) and chance.random() < 0.93:
            refusal = chance.choice([None] * 6 + ["funds"])
            table.answer(due[0], refusal, doubtful=bool(refusal) and chance.random() < 0.5)
        between()

    for number in range(coups):
        table.wait(chance.choice([40_000, 40_000, 13 * 3_600_000]))
        table.do("open")
        table.bet("ada", *random_slip(chance))
        for key in chance.choices(KEYS, k=4):
            table.place(key, *random_slip(chance))
            pay_some()
        table.do("close")
        table.wait(2_500)
        if chance.random() < 0.1:
            table.do("cancel")
        else:
            table.scan(chance.choice(COUPS))
            table.do("confirm")
            table.do("new-shoe")
        pay_some()
        coup = chance.randint(max(1, number - 3), number + 1)
        match chance.randrange(6):
            case 0:
                table.attempt("void", coup=coup, reason="video")
            case 1 | 2:
                table.attempt("correct", coup=coup, cards=chance.choice(COUPS).split(), reason="v")
            case 3:
                table.do("close-table")
                table.do("open-table")
            case 4:
                for alarm in table.alarms()[:1]:
                    table.do("acknowledge", alarm=alarm.key)
        for payment in table.unpaid("refused"):
            if (choice := chance.random()) < 0.3:
                table.do("retry", id=payment.id)
            elif choice < 0.5:
                table.do("write-off", id=payment.id, reason="Goodwill")
        pay_some()
