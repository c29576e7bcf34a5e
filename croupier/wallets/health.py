"""Whether a casino's wallet is failing. Each change is journalled, so it is slow to change."""

from typing import Final

from croupier.wallets.interface import CredentialsError, WalletError

FAILING_AFTER_CALLS: Final = 3
FAILING_AFTER_MS: Final = 3_000
RECOVERED_AFTER_CALLS: Final = 20
RECOVERED_AFTER_MS: Final = 3_000


class Health:
    def __init__(self) -> None:
        self.failures = 0
        """How many calls in a row have gone unanswered."""
        self.usual_ms = 0
        """How long its recent answers took."""
        self.has_answered = False
        self._answers = self._first_failed_ms = self._last_failed_ms = 0
        self._fault: str | None = None

    def answered(self, took_ms: int) -> None:
        """A refusal is an answer too."""
        self.failures, self.has_answered = 0, True
        self._answers += 1
        self.usual_ms += (took_ms - self.usual_ms) // 8

    def failed(self, error: WalletError, now: int) -> None:
        self._fault = self.fault(now)
        if not self.failures:
            self._first_failed_ms = now
        self.failures += 1
        self._answers, self._last_failed_ms = 0, now
        has_lasted = now - self._first_failed_ms >= FAILING_AFTER_MS
        is_plain = self._fault or isinstance(error, CredentialsError)
        if is_plain or (has_lasted and self.failures >= FAILING_AFTER_CALLS):
            self._fault = str(error) or "it gave no answer"

    def fault(self, now: int) -> str | None:
        is_calm = self._answers and now - self._last_failed_ms >= RECOVERED_AFTER_MS
        return None if is_calm or self._answers >= RECOVERED_AFTER_CALLS else self._fault
