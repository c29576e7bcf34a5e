"""The table's process, from start to stop."""

import asyncio
import contextlib
import gc
import json
import secrets
import socket
import ssl
import sys
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Final

import structlog
from msgspec.structs import replace

from croupier import __version__, watchdog
from croupier.auth.roster import Roster
from croupier.auth.sessions import Renewer
from croupier.child import Briefing, first_to_end, until_signalled
from croupier.folder import Folder
from croupier.journal.high_water import check_not_gone_back
from croupier.journal.reader import JournalReader
from croupier.journal.writer import Journal
from croupier.logs import set_up_logs
from croupier.publish.registry import check_publishers
from croupier.replica.settings import replica_connection
from croupier.server import preflight
from croupier.server.children import keep_running
from croupier.server.core import Core
from croupier.server.differences import check_settings_may_change
from croupier.server.journal_watch import JournalWatch
from croupier.server.launch import BRIDGE, GATEWAY, OFFICE, WALLET, Child, launch_ahead
from croupier.server.query_router import QueryRouter
from croupier.server.replication import Replication, replicating
from croupier.server.scheduler import Scheduler
from croupier.server.service_port import ServicePeer, ServicePort
from croupier.server.shuffle import securely_shuffled
from croupier.server.staff_port import StaffPeer, StaffPort
from croupier.server.table_views import table_info
from croupier.server.takeover import lock_folder, take_over
from croupier.settings import Settings, load_settings
from croupier.studio.settings import studio_options
from croupier.table import system
from croupier.video.recorder import Recorder
from croupier.wallets.registry import make_wallets
from croupier.wire import link as wire
from croupier.wire.address import Address

CHILDREN_PATIENCE_S: Final = 15.0
REBUILD_PATIENCE_S: Final = 120

_log = structlog.get_logger()


@dataclass(frozen=True)
class _SetUp:
    folder: Folder
    settings: Settings
    renewer: Renewer
    tls: ssl.SSLContext | None
    staff: socket.socket
    gateway: Address
    operator: Address


def serve(
    folder: Folder,
    launched: dict[str, Child],
    *,
    rebuild: bool = False,
    abandon_replica: bool = False,
) -> None:
    settings = load_settings(folder.settings)
    check_publishers(settings, folder)
    studio_options(settings, folder)
    if settings.replica:
        replica_connection(settings.replica.options, folder)
    make_wallets(settings, folder)
    Recorder(settings, folder)
    preflight.check_readers(settings, folder)
    Roster(folder.staff).everyone()
    keys, tls = preflight.token_keys(settings, folder), preflight.staff_tls(settings, folder)
    with contextlib.ExitStack() as stack:
        if settings.casino:
            launched = launched | {WALLET: launch_ahead(stack, WALLET)}
        lock_folder(stack, folder)
        staff = preflight.listener("staff.listen", Address.parse(settings.staff.listen))
        stack.enter_context(staff)
        # These two are only tried here. The children listen on them.
        with (
            preflight.listener("gateway.listen", Address.parse(settings.gateway.listen)) as gateway,
            preflight.operator_listener(settings) as operator,
        ):
            addresses = preflight.address_of(gateway), preflight.address_of(operator)
        set_up_logs("table")
        with JournalReader.open(folder.journal) as reader:
            check_not_gone_back(folder, reader)
        journal = stack.enter_context(Journal.open(folder.journal, _rebuilding, rebuild=rebuild))
        take_over(folder, settings, journal, _rebuilding)
        core = Core(journal, securely_shuffled)
        check_settings_may_change(settings, core.state, journal)
        high_water, replication = stack.enter_context(
            replicating(folder, settings, core, abandon=abandon_replica)
        )
        watch = stack.enter_context(contextlib.closing(JournalWatch(folder, core, high_water)))
        folder.addresses.unlink(missing_ok=True)
        stack.callback(folder.addresses.unlink, missing_ok=True)
        _keep_pauses_short()
        set_up = _SetUp(folder, settings, keys, tls, staff, *addresses)
        asyncio.run(until_signalled(_run(core, watch, replication, set_up, launched)))
    _log.info("the table has shut down")


def _rebuilding(done: int, total: int) -> None:
    _log.info("bringing the journal up to date", done=f"{100 * done // total}%", entries=total)
    watchdog.notify(f"EXTEND_TIMEOUT_USEC={REBUILD_PATIENCE_S * 10**6}")


def _keep_pauses_short() -> None:
    sys.setswitchinterval(0.0005)  # How long the reader's thread may wait for the interpreter.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


async def _run(
    core: Core,
    watch: JournalWatch,
    replication: Replication | None,
    set_up: _SetUp,
    launched: dict[str, Child],
) -> None:
    folder, settings, loop = set_up.folder, set_up.settings, asyncio.get_running_loop()
    scheduler, info = Scheduler(core), table_info(settings)
    scheduler.clients.chat.keep_s = settings.chat.keep_s
    router = QueryRouter(scheduler.clients)
    has_clips = bool(settings.video and settings.video.playback_url)
    staff = StaffPort(scheduler, router, Roster(folder.staff), info, has_clips=has_clips)
    services = ServicePort(scheduler, router, info, set_up.renewer)
    tags = preflight.reader_codes(settings, folder) if settings.shoe.unique_codes else {}
    scheduler.record(
        *system.start_up(
            replace(settings.rules, tags=tags),
            settings.for_the_record(),
            __version__,
            seed=secrets.token_hex(16),
        ),
        watch.unrecorded.hold_for_those_lost,
    )
    staff.review_roster()
    scheduler.step()
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(staff.close)
        stack.callback(services.close)
        if settings.rules.picture != "none":
            services.camera.expect()
        server = await loop.create_server(lambda: ServicePeer(services), "127.0.0.1", 0)
        stack.callback(server.close)
        table = Address(*server.sockets[0].getsockname())
        as_json = settings.model_dump_json()
        path = str(folder.path.resolve())
        briefing = Briefing(path, as_json, table, services.key, set_up.gateway, set_up.operator)
        tasks = []
        for name in _children(settings, core):
            its_briefing = briefing_for(name, briefing, settings)
            running = keep_running(name, its_briefing, launched.get(name), scheduler.record)
            if replication and name != OFFICE:
                running = _until_replaced(running, replication)
            tasks.append(asyncio.create_task(running))
        stack.push_async_callback(_cancel, tasks)
        if settings.table.mode == "live":
            _start_readers(stack, scheduler, set_up)
        tasks.append(asyncio.create_task(watch.run(scheduler.step)))
        if replication:
            watching = replication.watch(scheduler.step, scheduler.clients.show)
            tasks.append(asyncio.create_task(watching))
        tasks.append(asyncio.create_task(_beat(staff, services)))
        tasks.append(asyncio.create_task(_open_to_staff(staff, set_up)))
        done, _ = await asyncio.wait(
            [scheduler.failure, *tasks], return_when=asyncio.FIRST_COMPLETED
        )
        done.pop().result()


def _children(settings: Settings, core: Core) -> list[str]:
    has_remote_gateways = any(
        each.kind == "nats" and each.events == "public" and each.options.get("gateways", True)
        for each in settings.publish
    )
    # One that has left the settings may yet be due a stake from prison, or a correction.
    has_had_casinos = bool(settings.casino or core.state.money.rounds.seed)
    wanted = {GATEWAY: True, OFFICE: True, BRIDGE: has_remote_gateways, WALLET: has_had_casinos}
    return [child for child, is_wanted in wanted.items() if is_wanted]


async def _until_replaced(running: Coroutine[None, None, None], replication: Replication) -> None:
    """Players who are cut off look for the table again, and so find the spare."""
    await first_to_end(running, replication.until_replaced())
    await asyncio.Event().wait()


def briefing_for(child: str, briefing: Briefing, settings: Settings) -> Briefing:
    """Those that face players are told no secret that they can do without."""
    withheld = {
        GATEWAY: {"casino", "publish", "replica", "studio"},
        BRIDGE: {"casino", "replica", "studio"},
    }.get(child)
    return replace(briefing, settings=settings.model_dump_json(exclude=withheld))


def _start_readers(stack: contextlib.AsyncExitStack, scheduler: Scheduler, set_up: _SetUp) -> None:
    memory = scheduler.core.state.reader_memory
    link = preflight.reader_link(set_up.settings, set_up.folder, scheduler.hear, memory)
    scheduler.on_durable = link.acknowledge
    link.start()
    stack.callback(scheduler.step)  # Records what the reader delivers as it stops.
    stack.callback(link.stop)
    if set_up.settings.witness:
        hear, memory = scheduler.hear_witness, scheduler.core.state.witness.memory
        witness = preflight.reader_link(set_up.settings, set_up.folder, hear, memory, "witness")
        scheduler.on_witnessed = witness.acknowledge
        witness.start()
        stack.callback(witness.stop)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def _beat(staff: StaffPort, services: ServicePort) -> None:
    beat = wire.line(wire.Beat())
    while True:
        await asyncio.sleep(wire.HEARTBEAT_S)
        staff.review_roster()
        for peer in (*staff.peers, *services.peers):
            if peer.greeted:
                peer.write(beat)


async def _open_to_staff(staff: StaffPort, set_up: _SetUp) -> None:
    """Staff are answered once players and the operator are too. Cards are recorded meanwhile."""
    loop = asyncio.get_running_loop()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(CHILDREN_PATIENCE_S):
            for child in (set_up.gateway, set_up.operator):
                while not await _is_listening(child.reachable()):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
    address = preflight.address_of(set_up.staff)
    server = await loop.create_server(lambda: StaffPeer(staff), sock=set_up.staff, ssl=set_up.tls)
    try:
        _tell_addresses(
            set_up.folder, staff=address, gateway=set_up.gateway, operator=set_up.operator
        )
        await watchdog.keep_alive()
        await loop.create_future()
    finally:
        watchdog.notify("STOPPING=1")
        server.close()


async def _is_listening(address: Address) -> bool:
    try:
        transport, _ = await asyncio.get_running_loop().create_connection(
            asyncio.Protocol, *address
        )
    except OSError:
        return False
    # With nothing listening, a connection to a port of the clients' range can meet itself.
    met_itself = transport.get_extra_info("sockname") == transport.get_extra_info("peername")
    transport.abort()
    return not met_itself


def _tell_addresses(folder: Folder, **addresses: Address) -> None:
    texts = {server: str(address) for server, address in addresses.items()}
    _log.info("the table is ready", **texts)
    draft = folder.addresses.with_suffix(".new")
    with contextlib.suppress(OSError):  # On a full disk, clients go by the settings.
        draft.write_text(json.dumps(texts))
        draft.replace(folder.addresses)
