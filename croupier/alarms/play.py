"""The alarms that follow from one event of the play: a debt, a query or a failed proof."""

from croupier.alarms.cause import Cause, key_of
from croupier.alarms.wording import money, proof_in_words
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.wire.accounts import account_fields, in_words
from croupier.wire.queries.replies import Alarm


class NegativeBalance(Cause, frozen=True):
    player: str
    cents: int
    balance: int
    by: str
    coup: int | None
    """That was revised. None for an adjustment."""

    def alarm(self, language: str) -> Alarm:
        title = Phrase("The balance of {player} is {balance}.")
        if self.coup:
            cause = Phrase("The revision of coup {coup} by {by} took {taken} from {before}.")
        else:
            cause = Phrase("An adjustment by {by} took {taken} from {before}.")
        taken, before = money(-self.cents, language), money(self.balance - self.cents, language)
        return self._alarm(
            "negative_balance",
            title(language, player=self.player, balance=money(self.balance, language)),
            (
                cause(language, coup=self.coup, by=self.by, taken=taken, before=before),
                Phrase("They can neither bet nor cash out while it is negative.")(language),
            ),
            key=f"{key_of('negative_balance', self.position)}:{self.player}",
            coup=self.coup,
            player=self.player,
        )


class Dispute(Cause, frozen=True):
    event: ev.Disputed

    def alarm(self, language: str) -> Alarm:
        event, title = self.event, Phrase("{player} queries coup {coup}.")
        said = Phrase("They wrote: {text}") if event.text else Phrase("They gave no reason.")
        return self._alarm(
            "dispute",
            title(language, player=in_words(event.player), coup=event.coup),
            [said(language, text=event.text)],
            coup=event.coup,
            **account_fields(event.player),
        )


class FailedProof(Cause, frozen=True):
    event: ev.ProofEnded

    def alarm(self, language: str) -> Alarm:
        proof = self.event.proof
        title = Phrase("A proof of the cards found {missing} missing and {extra} extra.")
        extra = len(proof.foreign_tags or proof.extra)
        return self._alarm(
            "failed_proof",
            title(language, missing=len(proof.missing), extra=extra),
            proof_in_words(proof, language),
            shoe=self.event.shoe if proof.scope == "rest" else None,
        )
