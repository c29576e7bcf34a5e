import asyncio

import pytest

from croupier.office.precedence import Precedence
from croupier.table.commands import OPERATOR, Actor

SUPERVISOR, PLAYER, WATCHER = (
    Actor("simon", "supervisor"),
    Actor("ada", "player"),
    Actor("", "player"),
)


class Askers:
    """Each keeps its thread until it is cancelled."""

    def __init__(self, threads):
        self.precedence, self.tasks = Precedence(threads), []
        self.served = asyncio.Queue()

    async def come(self, *askers):
        self.tasks += [asyncio.create_task(self._ask(asker)) for asker in askers]
        for _ in range(5):
            await asyncio.sleep(0)

    def serving(self):
        return [self.served.get_nowait()[0] for _ in range(self.served.qsize())]

    async def _ask(self, asker):
        async with self.precedence.turn(asker):
            self.served.put_nowait((asker, asyncio.current_task()))
            await asyncio.Event().wait()


@pytest.fixture
async def askers():
    yield (askers := Askers(threads=3))
    for task in askers.tasks:
        task.cancel()
    await asyncio.wait(askers.tasks)


async def test_watchers_leave_a_thread_for_players_and_both_leave_one_for_staff(askers):
    for asker in (WATCHER, PLAYER, SUPERVISOR):
        await askers.come(*[asker] * 5)
        assert askers.serving() == [asker]


async def test_staff_go_first_and_watchers_last_whoever_came_first(askers):
    await askers.come(*[SUPERVISOR] * 3)
    askers.serving()
    for asker in (WATCHER, PLAYER, OPERATOR):
        await askers.come(asker)
    askers.tasks[0].cancel()
    asker, task = await askers.served.get()
    assert asker == OPERATOR
    task.cancel()
    askers.tasks[1].cancel()
    asker, task = await askers.served.get()
    assert (asker, askers.serving()) == (PLAYER, [])
    task.cancel()
    assert (await askers.served.get())[0] == WATCHER


async def test_one_who_gives_up_waiting_takes_no_thread_and_frees_none(askers):
    await askers.come(*[SUPERVISOR] * 4)
    askers.serving()
    askers.tasks[3].cancel()
    await askers.come(OPERATOR)
    assert askers.serving() == []
    askers.tasks[0].cancel()
    assert (await askers.served.get())[0] == OPERATOR
