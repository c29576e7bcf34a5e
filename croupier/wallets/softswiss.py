"""`wallet = "softswiss"`: each call is one signed POST."""

import hmac
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from croupier.link import http
from croupier.wallets import softswiss_messages as messages
from croupier.wallets.interface import Transaction, WalletAccount, WalletError, WalletOptions

if TYPE_CHECKING:
    from aiohttp import ClientSession


def _base(url: str) -> str:
    if "?" in url or "#" in url:
        raise ValueError("each call's path is added to it, so it can have no ? or #")
    return url.rstrip("/")


class SoftswissSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, hide_input_in_errors=True)

    url: Annotated[http.ServerUrl, AfterValidator(_base), Field(repr=False)]
    tls_ca: str | None = None


class SoftswissWallet:
    def __init__(self, options: WalletOptions) -> None:
        settings = SoftswissSettings.model_validate(dict(options.settings))
        self._urls = {path: f"{settings.url}/{path}" for path in messages.PATHS}
        self._tls = http.trust(options.folder, settings.tls_ca)
        self._game, self._key = options.table, options.secret.encode()
        self._session: ClientSession | None = None

    async def balance(self, account: WalletAccount) -> int:
        return await self.transact(account, None)

    async def transact(self, account: WalletAccount, transaction: Transaction | None) -> int:
        import aiohttp

        path, body = messages.request(self._game, account, transaction)
        headers = {
            "Content-Type": "application/json",
            "Accept-Encoding": "identity",
            "X-REQUEST-SIGN": hmac.digest(self._key, body, "sha256").hex(),
        }
        self._session = self._session or http.open_session(self._tls, timeout_s=None)
        answer = bytearray()
        try:
            async with self._session.post(
                self._urls[path], data=body, headers=headers, allow_redirects=False
            ) as response:
                while not response.content.at_eof() and len(answer) <= messages.MAX_ANSWER_BYTES:
                    answer += await response.content.readany()
        except (aiohttp.ClientError, OSError) as error:
            raise WalletError(f"it {http.describe(error)}") from None
        return messages.read_answer(response.status, bytes(answer), transaction)

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None
