import asyncio

import pytest

from drivers.backoff import Backoff


@pytest.mark.parametrize(
    ("jitter", "waits"), [(0, [0.05, 0.1, 0.2, 0.25, 0.25]), (1, [0.1, 0.2, 0.4, 0.5, 0.5])]
)
def test_waits_double_up_to_the_longest_and_start_again_when_reset(jitter, waits):
    backoff = Backoff(0.1, 0.5, lambda: jitter)
    assert [backoff.next_s() for _ in waits] == waits
    assert max(backoff.next_s() for _ in range(2000)) == waits[-1]
    backoff.reset()
    assert backoff.next_s() == waits[0]


async def test_a_wait_ends_by_itself_or_is_cut_short():
    await Backoff(0.001, 0.001).wait()
    news = asyncio.Event()
    waiting = asyncio.create_task(Backoff(3600, 3600).wait(unless=news))
    await asyncio.sleep(0)
    assert not waiting.done()
    news.set()
    await waiting
