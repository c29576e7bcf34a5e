"""Whether each casino answers, and accepts our secret. It is only asked for a balance."""

import asyncio
from collections.abc import Iterator
from typing import Final
from urllib.parse import urlsplit

from croupier.admin.backup_files import name_within
from croupier.admin.doctor.context import PATIENCE_S, Context, Finding, fail, ok, warn
from croupier.journal.outbox import Outbox
from croupier.journal.reader import JournalReader
from croupier.settings import CasinoSettings
from croupier.wallets.calling import outcome_of
from croupier.wallets.interface import (
    CredentialsError,
    DeclinedError,
    Wallet,
    WalletAccount,
    WalletError,
)
from croupier.wallets.registry import make_wallets
from croupier.wire.address import Address

NOBODY: Final = "croupier-doctor"


def check(context: Context) -> Iterator[Finding]:
    wallets = make_wallets(context.settings, context.folder)
    account = WalletAccount(NOBODY, context.settings.table.currency)
    yield from asyncio.run(_try_all(wallets, account)) or [ok("There are none.")]
    for casino in context.settings.casino:
        yield from _risks(context, casino)
    if context.state.money.rounds.seed:
        yield from _payments(context)


async def _try_all(wallets: dict[str, Wallet], account: WalletAccount) -> list[Finding]:
    return await asyncio.gather(*(_try(*each, account) for each in wallets.items()))


async def _try(casino: str, wallet: Wallet, account: WalletAccount) -> Finding:
    try:
        outcome = await asyncio.wait_for(outcome_of(wallet, account, None), PATIENCE_S)
    except TimeoutError:
        outcome = WalletError("it did not answer in time")
    finally:
        await wallet.close()
    match outcome:
        case CredentialsError():
            return fail(f"{casino}: {outcome}.")
        case DeclinedError(cause="other"):
            return warn(f"{casino} refuses to give a balance: {outcome}. Ask the casino why.")
        case WalletError() if not isinstance(outcome, DeclinedError):
            return fail(f"{casino}: {outcome}. Check its url, and that its wallet is running.")
    return ok(f"{casino} answers, and accepts our secret.")


def _risks(context: Context, casino: CasinoSettings) -> Iterator[Finding]:
    folder, url = context.folder, urlsplit(str(casino.options.get("url", "")))
    if url.scheme == "http" and not Address(url.hostname or "", 0).is_loopback:
        yield warn(f"{casino.id}'s answers are not signed, so could be forged: use https.")
    if casino.secret_file and name_within(folder, casino.secret_file) is None:
        yield warn(f"{casino.id}'s secret_file is in no backup: move it to {folder.secrets}.")


def _payments(context: Context) -> Iterator[Finding]:
    with JournalReader.open(context.folder.journal) as journal:
        tallies = Outbox(journal.database).tallies()
    for casino, tally in tallies.items():
        if casino not in context.settings.rules.casinos:
            yield fail(f"{casino} still has payments: put its [[casino]] back in the settings.")
        elif stuck := tally.refused + tally.debts + tally.held:
            yield warn(f"{casino} has {stuck} refused or held: a supervisor should see `payments`.")
