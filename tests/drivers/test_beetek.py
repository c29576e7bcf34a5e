import pytest

from tests.drivers.support import codec, told


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b" [Manual Burn Cards]<Card:4S> ", ["4S"]),
        (b" [Game]<Card:TH> \r\n [Game]<Card:10H> ", ["TH", "TH"]),
        (b" [Game]<Game>  [Manual Burn Cards]<Game> ", ["unread"] * 2),
        (b"[Game]<Alarm:E3 Card Not Read>[GameAlarm]<Alarm:E3 Card Not Read>", ["unread"] * 2),
        (b" [GameAlarm]<Alarm:E31 Overdraw>  <W0x01> ", ["notice"] * 2),
        (b" [Game]<Card:4X> ", ["unread"]),
        (b" [Game]<Cerd:4S> ", ["corrupt"]),
        (b" [Game]<Card:4S?  [Game]<Card:5H> ", ["corrupt", "5H"]),
        (b"x" * 1150 + b" [Game]<Card:5H> ", ["corrupt", "corrupt", "5H"]),
    ],
)
def test_messages(sent, expected):
    reader = codec("beetek")
    assert told(reader.feed(sent, 0) + reader.tick(60)) == expected
