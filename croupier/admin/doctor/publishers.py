"""Whether each publisher can reach its destination, and keeps up. None is given a message."""

import asyncio
from collections.abc import Iterator
from typing import Final

from prometheus_client.parser import text_string_to_metric_families

from croupier.admin.doctor.context import Context, Finding, fail, get, ok, warn
from croupier.publish.interface import DeliveryError
from croupier.publish.registry import Outlet, make_outlets
from croupier.publish.webhook import SECRET_BYTES, WebhookPublisher

PATIENCE_S: Final = 20.0
MOST_LAG: Final = 1_000


def check(context: Context) -> Iterator[Finding]:
    if not (outlets := make_outlets(context.settings, context.folder)):
        yield ok("There are none.")
        return
    tried, figures = asyncio.run(_reach_all(outlets)), _figures(context)
    for outlet, finding in zip(outlets, tried, strict=True):
        name = outlet.name
        lag = figures.get(("croupier_publisher_lag", name), 0)
        if finding.verdict == "failed":
            yield finding
        elif figures.get(("croupier_publisher_failing", name)):
            yield fail(
                f"{name} cannot deliver, and is {lag} behind: the table's log has the cause. "
                "Check the secret, and the receiver's own log."
            )
        elif lag > MOST_LAG:
            yield warn(f"{name} is {lag} messages behind: see that its receiver keeps up.")
        else:
            yield finding
        yield from _secrets(outlet)


def _secrets(outlet: Outlet) -> Iterator[Finding]:
    sizes = outlet.publisher.secret_sizes if isinstance(outlet.publisher, WebhookPublisher) else ()
    for size in (size for size in sizes if size not in SECRET_BYTES):
        fault = "short" if size < SECRET_BYTES[0] else "long"
        yield warn(
            f"{outlet.name} has a secret that is too {fault}: {size} bytes, where Standard "
            f"Webhooks asks for {SECRET_BYTES[0]} to {SECRET_BYTES[-1]}. "
            "Make one with `echo whsec_$(openssl rand -base64 32)`."
        )


def _figures(context: Context) -> dict[tuple[str, str], int]:
    """Only the running table knows whether a destination takes what it is sent."""
    address = context.folder.address_of("operator") if context.is_running else None
    if address is None or (answer := get(address, "/metrics")) is None or answer[0] != 200:
        return {}
    return {
        (sample.name, sample.labels["publisher"]): int(sample.value)
        for family in text_string_to_metric_families(answer[1])
        for sample in family.samples
        if "publisher" in sample.labels
    }


async def _reach_all(outlets: list[Outlet]) -> list[Finding]:
    return await asyncio.gather(*map(_reach, outlets))


async def _reach(outlet: Outlet) -> Finding:
    if (reach := getattr(outlet.publisher, "check", None)) is None:
        return ok(f"{outlet.name} is set up. Its kind cannot be tried without sending.")
    try:
        async with asyncio.timeout(PATIENCE_S):
            await reach()
    except Exception as error:
        # Another's words may hold a secret. A DeliveryError's are fit for staff.
        cause = str(error) if isinstance(error, DeliveryError) else type(error).__name__
        return fail(f"{outlet.name}: {cause}. Start the receiver, or mend this [[publish]] block.")
    finally:
        await outlet.publisher.close()
    return ok(f"{outlet.name} can be reached.")
