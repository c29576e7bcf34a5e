from croupier.screens.supervisor.chat import ChatPage
from tests.screens.casinos import with_casinos
from tests.screens.supervisor.sitting import cells, click, write
from tests.screens.support import wait


def test_of_three_adas_one_is_muted_unmuted_and_erased(tmp_path, sit):
    def lines():
        return [row[1:] for row in cells(page.listing)]

    with with_casinos(tmp_path) as studio:
        simon = sit(studio.table).sign_in()
        page, (at_acme, at_lucky, own) = simon.open(ChatPage), studio.adas
        at_acme.say("<h1>Rude")
        at_lucky.say("こんばんは")
        wait(
            lambda: lines() == [["ada (lucky, JPY)", "こんばんは"], ["ada (acme, EUR)", "<h1>Rude"]]
        )
        page.listing.selectRow(1)
        click(page, "Mute…")
        simon.commit(reason="Insults")
        assert at_acme.next("muted")["on"]
        own.say("Hello")
        wait(lambda: len(lines()) == 3)
        assert page.listing.current.casino == "acme"
        simon.sees("ada (acme, EUR) is muted.", page)
        click(page, "Erase their chat…")
        simon.commit()
        wait(lambda: [text for _, text in lines()] == ["Hello", "こんばんは"])
        click(page, "Unmute…")
        simon.commit()
        assert not at_acme.next("muted")["on"]
        write(page.name, "ada", enter=True)
        wait(lambda: lines() == [["ada", "Hello"]])
