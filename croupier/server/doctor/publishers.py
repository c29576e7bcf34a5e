"""Whether each publisher can reach its destination. None is given a message."""

import asyncio
from collections.abc import Iterator
from typing import Final

from croupier.publish.interface import DeliveryError
from croupier.publish.registry import Outlet, make_outlets
from croupier.server.doctor.patient import Finding, Patient, fail, ok

PATIENCE_S: Final = 20.0


def check(patient: Patient) -> Iterator[Finding]:
    outlets = make_outlets(patient.settings, patient.folder)
    yield from asyncio.run(_reach_all(outlets)) or [ok("There are none.")]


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
        return fail(f"{outlet.name}: {cause}: start it, or mend its [[publish]] block.")
    finally:
        await outlet.publisher.close()
    return ok(f"{outlet.name} can be reached.")
