from playwright.sync_api import expect

from tests.gateway.test_chat import listed

SMALLEST = {"width": 320, "height": 568}
PLACES = """[...document.querySelectorAll('[data-spot], #chat')]
  .map(each => [each.offsetLeft, each.offsetTop, each.offsetWidth, each.offsetHeight])"""


def write(seat, text):
    seat("#chat-text").fill(text)
    seat("#chat-text").press("Enter")


def test_a_player_writes_is_told_what_became_of_it_and_bets_nothing_by_typing(live, sit):
    seat = sit(live, SMALLEST)
    live.open()
    seat.place(black=2)
    places = seat.page.evaluate(PLACES)
    seat("#chat-text").press_sequentially("run <i>x 1 cap")
    seat("#chat-text").press("Control+Enter")
    seat("#chat-text").press("Enter")
    expect(seat("#chat-text")).to_have_value("")
    assert listed(live, seat.name) == ["run <i>x 1 cap"]
    seat.chips_are(solid=[], dashed=[2])
    write(seat, "👍🏽" * 201)
    seat.shows("#chat-status", "Not sent: that is more than 200 characters.")
    write(seat, "👍🏽" * 200)
    seat.shows("#chat-status", "Delivered to the table.")

    live.do("mute", player=seat.name)
    seat.shows("#chat-status", containing="A supervisor has muted you")
    expect(seat("#chat-send")).to_be_disabled()
    assert seat.page.evaluate(PLACES) == places
    assert seat.barriers() == seat.clipped() == []
    live.do("mute", player=seat.name, on=False)
    seat.shows("#chat-status", "You may write again.")


def test_a_line_is_kept_in_the_box_while_the_connection_is_down(live, sit, network):
    seat = sit(live, via=network)
    network.drop()
    seat.is_told("Connection lost")
    write(seat, "Are you there?")
    seat.shows("#chat-status", containing="The table did not confirm it")
    network.restore()
    seat.is_not_told("Connection lost")
    seat("#chat-send").click()
    seat.shows("#chat-status", "Delivered to the table.")
    assert listed(live, seat.name) == ["Are you there?"]


def test_a_watcher_has_no_form(live, tab):
    expect(tab().join(live.url)("#chat")).to_be_hidden()
