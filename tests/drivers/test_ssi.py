import pytest

from drivers.ssi_packets import Packet
from tests.drivers.support import codec, told

ACE = bytes.fromhex("09 F3 00 00 03 31 30 31 30 FE 3F")
ACE_AGAIN = bytes.fromhex("09 F3 00 01 03 31 30 31 30 FE 3E")
ACK = bytes.fromhex("04 D0 04 00 FF 28")
NAK = bytes.fromhex("05 D1 04 00 01 FF 25")
SEND_PACKETS = bytes.fromhex("00  07 C6 04 00 FF EE 01 FD 41")
SEND_PACKETS_AGAIN = bytes.fromhex("00  07 C6 04 01 FF EE 01 FD 40")
SCANNER_ACK = bytes.fromhex("04 D0 00 80 FE AC")
SCANNER_NAK = Packet(0xD1, 0, 0x80, b"\x01").encode()


def packet(code, status=0):
    return Packet(0xF3, 0, status, b"\x03" + code).encode()


def flipped(data, at, mask=0x10):
    return data[:at] + bytes([data[at] ^ mask]) + data[at + 1 :]


def restarted(readings):
    return codec("ssi", memory=[each.memory for each in readings if each.memory is not None][-1])


def test_a_card_carries_its_ack():
    (reading,) = codec("ssi").feed(ACE, 0)
    assert (reading.card, reading.raw, reading.reply) == ("AS", ACE, ACK)


def test_a_resend_is_acknowledged_and_counted_once_but_an_equal_card_counts():
    readings = codec("ssi").feed(ACE + ACE_AGAIN + ACE_AGAIN + ACE + packet(b"1010", 0x81), 0)
    assert told(readings) == ["AS", "notice", "notice", "AS", "notice"]
    assert [each.reply for each in readings] == [ACK] * 5


def test_a_resend_whose_original_never_came_is_a_card():
    assert told(codec("ssi").feed(packet(b"KH") + ACE_AGAIN, 0)) == ["KH", "AS"]


@pytest.mark.parametrize("at", range(len(ACE)))
@pytest.mark.parametrize("mask", [0x01, 0x10, 0xFF])
def test_the_second_of_two_equal_cards_survives_damage(at, mask):
    reader = codec("ssi")
    reader.feed(ACE, 0)
    damage = reader.feed(flipped(ACE, at, mask), 0.4) + reader.tick(0.7)
    assert {(each.kind, each.reply) for each in damage} == {("corrupt", NAK)}
    assert told(restarted(damage).feed(ACE_AGAIN, 0)) == ["AS"]
    assert told(reader.feed(ACE_AGAIN, 0.8)) == ["AS"]


@pytest.mark.parametrize("between", [flipped(ACE_AGAIN, 6), b"\xff\x17\xfe"])
def test_a_damaged_resend_or_noise_does_not_make_the_next_resend_a_card(between):
    reader = codec("ssi")
    readings = reader.feed(SCANNER_ACK + ACE, 0) + reader.feed(between, 2) + reader.tick(2.3)
    assert told(readings + reader.feed(ACE_AGAIN, 2.4)) == ["AS", "corrupt", "notice"]


def test_a_resend_that_could_be_either_is_left_to_the_croupier():
    reader = codec("ssi")
    readings = reader.feed(SCANNER_ACK + ACE, 0) + reader.feed(ACE[:3], 2) + reader.tick(2.3)
    assert told(readings + reader.feed(ACE_AGAIN, 2.4)) == ["AS", "corrupt", "repeat"]
    assert told(reader.feed(ACE_AGAIN, 60)) == ["repeat"]


def test_noise_just_before_a_good_packet_asks_for_no_resend():
    readings = codec("ssi").feed(b"\xff\xfe" + ACE, 0)
    assert [(each.kind, each.reply) for each in readings] == [("corrupt", b""), ("card", ACK)]


def test_a_resend_after_a_restart_counts_only_if_its_card_was_not_recorded():
    reader = codec("ssi")
    king, ace = reader.feed(packet(b"KH"), 0), reader.feed(ACE, 1)
    assert told(restarted(king).feed(ACE_AGAIN, 0)) == ["AS"]
    assert told(restarted(ace).feed(ACE_AGAIN, 0)) == ["notice"]


def test_fragments_join_across_resends_and_restarts():
    first = codec("ssi").feed(packet(b"10", 0x02) + packet(b"10", 0x03), 0)
    assert [each.reply for each in first] == [ACK, ACK]
    assert told(restarted(first).feed(packet(b"10", 0x01), 0)) == ["AS"]


def test_fragments_that_never_end_are_corrupt():
    reader = codec("ssi")
    reader.feed(SCANNER_ACK + packet(b"10", 0x02), 0)
    assert told(reader.tick(8) + reader.feed(ACE, 9)) == ["corrupt", "AS"]
    assert "corrupt" in told(reader.feed(packet(b"", 0x02) * 200, 10))


def test_silence_ends_a_partial_packet_after_200_ms():
    reader = codec("ssi")
    assert reader.feed(ACE[:6], 0) + reader.tick(0.15) == []
    assert [each.reply for each in reader.tick(0.21)] == [NAK]


def test_it_asks_for_packets_and_asks_again_when_refused_but_not_for_ever():
    reader = codec("ssi")
    assert reader.opened(0) == SEND_PACKETS
    replies = [each.reply for each in reader.feed(SCANNER_NAK * 3, 0)]
    assert replies == [SEND_PACKETS_AGAIN, SEND_PACKETS_AGAIN, b""]
    assert reader.feed(SCANNER_ACK, 0) == []


def test_a_scanner_still_sending_bare_text_is_asked_for_packets():
    reader = codec("ssi")
    (reading,) = reader.feed(b"1010\r\n", 0) + reader.tick(1)
    assert (reading.kind, reading.reply) == ("corrupt", SEND_PACKETS)


def test_an_unanswered_request_is_resent_twice_and_then_reported():
    reader = codec("ssi")
    readings = [each for now in (1.9, 2, 3.9, 4, 6, 8, 60) for each in reader.tick(now)]
    assert [each.reply for each in readings] == [SEND_PACKETS_AGAIN, SEND_PACKETS_AGAIN, b""]
    assert "did not answer" in readings[-1].detail


def test_a_scanner_that_sends_packets_and_answers_nothing_draws_no_notice():
    reader = codec("ssi")
    reader.feed(ACE, 0)
    assert told(reader.tick(2) + reader.tick(4) + reader.tick(6)) == ["reply", "reply"]


def test_an_answered_request_is_not_resent():
    reader = codec("ssi")
    assert reader.feed(SCANNER_ACK, 0.1) + reader.tick(10) == []


def test_with_rts_and_cts_there_is_no_wakeup():
    assert codec("ssi", flow="rtscts").opened(0) == SEND_PACKETS[1:]


def test_a_heartbeat_is_acknowledged_and_does_not_make_a_card_of_a_resend():
    reader = codec("ssi", ignore=("MOTEVTHB:*",))
    readings = reader.feed(ACE + packet(b"MOTEVTHB:001"), 0)
    assert told(restarted(readings).feed(ACE_AGAIN, 0)) == ["notice"]
    readings += reader.feed(ACE_AGAIN + packet(b"MOTEV", 0x02) + packet(b"THB:002"), 1)
    assert told(readings) == ["AS", "reply", "notice", "reply", "reply"]
    assert {each.reply for each in readings} == {ACK}


def test_a_heartbeat_as_bare_text_holds_nothing_and_shows_that_the_setting_was_lost():
    reader = codec("ssi", ignore=("MOTEVTHB:*",))
    (reading,) = reader.feed(b"MOTEVTHB:001\r\n", 0) + reader.tick(1)
    assert (reading.kind, reading.reply) == ("reply", SEND_PACKETS)


def test_unique_codes_are_never_a_repeat_and_are_always_acknowledged():
    reader = codec("ssi", code_map={"1010": "AS"}, unique_codes=True)
    readings = reader.feed(ACE, 5) + reader.feed(ACE, 5.1) + reader.feed(ACE_AGAIN, 60)
    assert told(readings) == ["AS", "reply", "AS"]
    assert {each.reply for each in readings} == {ACK}
