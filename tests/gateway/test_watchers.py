"""Watchers share answers, and never take the room of players or staff."""

import asyncio
import json

import pytest

from benchmarks.crowd import Crowd, client_frame
from croupier.gateway.bounds import Bounds
from croupier.gateway.watchers import Pace, SharedAnswers
from croupier.link.client import CutOffError
from croupier.wire.address import Address
from croupier.wire.link import Reply
from croupier.wire.queries import Coups, Records
from tests.gateway.support import Gateway
from tests.harness import RED_COULEUR, until


class Table:
    """It numbers its replies, and gives each only when `open` is set."""

    def __init__(self, **bounds):
        self.answers = SharedAnswers(self._reply, Bounds(**bounds))
        self.asked, self.faults = [], []
        self.open, self.heard = asyncio.Event(), asyncio.Event()
        self.open.set()

    async def numbers(self, *queries):
        return [reply.id for reply in await asyncio.gather(*map(self.answers.reply_to, queries))]

    async def hold(self, query):
        self.open.clear()
        held = asyncio.create_task(self.answers.reply_to(query))
        await self.heard.wait()
        return held

    async def _reply(self, query):
        self.asked.append(query)
        number = len(self.asked)
        self.heard.set()
        await self.open.wait()
        if isinstance(fault := self.faults and self.faults.pop(), Exception):
            raise fault
        return Reply(number, ok=not fault)


def ask(client, type="query", **fields):
    client.send(type, id=1, **fields)
    return client.next("answer")


async def test_a_question_reaches_the_table_once_however_many_ask_it():
    table = Table()
    assert await table.numbers(Coups(), Records(), Coups(), Coups(language="fr")) == [1, 2, 1, 3]
    assert await table.numbers(Records()) == [2]


async def test_an_answer_on_its_way_is_not_given_to_one_who_asks_after_an_event():
    table = Table()
    before = await table.hold(Coups())
    table.answers.forget()
    table.open.set()
    assert (await table.numbers(Coups()), (await before).id) == ([2], 1)


async def test_neither_a_refusal_nor_a_lost_link_is_kept():
    table = Table()
    table.faults += ["refused", CutOffError("Lost.")]
    with pytest.raises(CutOffError):
        await table.numbers(Coups())
    assert [await table.numbers(Coups()) for _ in range(3)] == [[2], [3], [3]]


@pytest.mark.parametrize("bound", [{"kept_answer_s": 0}, {"kept_answers": 1}])
async def test_answers_are_kept_only_so_long_and_so_many(bound):
    table = Table(**bound)
    assert [await table.numbers(each) for each in (Coups(), Records(), Coups())] == [[1], [2], [3]]


@pytest.mark.parametrize("bound", [{"queries": 1}, {"watcher_wait_s": 0.01}])
async def test_questions_go_one_at_a_time_and_wait_within_bounds(bound):
    table = Table(**bound)
    first = await table.hold(Coups())
    assert (await table.answers.reply_to(Records())).code == "rate_limited"
    table.open.set()
    assert ((await first).ok, table.asked) == (True, [Coups()])


async def test_other_questions_leave_room_for_those_that_a_page_opens_with():
    table = Table(queries=1, kept_answers=1)
    await table.hold(Coups(last=1))
    usual = asyncio.create_task(table.numbers(Coups()))
    assert (await table.answers.reply_to(Coups(last=2))).code == "rate_limited"
    table.open.set()
    assert await usual == [2]
    assert await table.numbers(Coups(last=3), Coups()) == [3, 2]


async def test_a_watcher_whose_turn_is_too_far_off_is_told_so():
    pace = Pace(Bounds(watcher_queries_per_s=0.001, watcher_wait_s=0.2))
    assert await asyncio.gather(pace.wait(), pace.wait()) == [True, False]


def test_a_watcher_is_never_told_what_a_result_or_a_void_has_outdated(live, gateway, dial):
    (watcher := dial(gateway.feed)).hello()
    until(lambda: live.status().archive_online)

    def latest():
        (coup,) = ask(watcher, query={"ask": "coups", "limit": 1})["data"]["coups"]
        return coup["coup"], coup["revision"]

    for _ in range(2):
        live.deal(RED_COULEUR)
        result = watcher.next("result")
        assert latest() == (result["coup"], result["revision"])
    live.do("void", coup=result["coup"], reason="Seen on the video.")
    assert watcher.next("void")["revision"] > result["revision"]
    assert latest() == (result["coup"], result["revision"] + 1)


def test_a_players_own_answer_goes_to_nobody_else(live, seat, dial):
    until(lambda: live.status().archive_online)
    rich, poor, watcher = seat(live, cents=777_00), seat(live, cents=5_00), dial(live.feed)
    watcher.hello()
    answers = [ask(each, query={"ask": "statement"}) for each in (rich, poor, watcher)]
    assert ["77700" in json.dumps(answer) for answer in answers] == [True, False, False]
    assert answers[2]["code"] == "not_signed_in"


def test_watchers_who_fill_their_room_shut_out_no_query_or_dispute(live, nats, seat, tmp_path):
    queries = [
        {"type": "query", "id": 1, "query": {"ask": "coups", "last": n}} for n in range(1, 999)
    ]
    with Gateway(tmp_path, nats.url, queries=4) as gateway, Crowd() as crowd:
        player = seat(gateway.until_ready())
        player.bet(coup := live.open().coup)
        live.deal(RED_COULEUR)
        until(lambda: live.status().archive_online)
        crowd.join(Address("127.0.0.1", gateway.port), [None] * 100)
        crowd.wait()
        crowd.keep_asking([client_frame(json.dumps(query).encode()) for query in queries])
        answers = [ask(player, query={"ask": "betting_list"}) for _ in range(20)]
        answers.append(ask(player, "dispute", coup=coup, text="The last card?"))
        asked = crowd.stop_asking()
    assert {answer["code"] for answer in answers} == {""}
    assert asked.refused > 0
