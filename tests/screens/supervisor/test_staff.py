import contextlib

from croupier.auth.roster import MAX_WRONG_PINS, Roster
from croupier.errors import RefusedError
from croupier.screens.supervisor.staff import StaffPage
from tests.screens.supervisor.sitting import cells, click, write
from tests.screens.support import wait

NAME = "<b>Léa</b>"


def sees_row(page, *row):
    wait(lambda: list(row) in cells(page.listing))


def fill(form, *texts):
    for field, text in zip(form.fields.values(), texts, strict=True):
        write(field, text)


def test_someone_is_added_unlocked_given_a_pin_and_a_role_and_disabled(live, simon):
    page, roster = simon.open(StaffPage), Roster(live.folder.staff)
    sees_row(page, "simon", "Supervisor", "Signed in now")
    simon.sees("holds only at")

    click(page, "Add someone…")
    for pins, complaint in (("111111", "111112"), "differ"), (("111", "111"), "6 to 64 digits"):
        fill(simon.form(), NAME, *pins)
        click(simon.form(), "Add them")
        simon.sees(complaint, simon.form())
    fill(simon.form(), NAME, "111111", "111111")
    simon.commit()
    sees_row(page, NAME, "Croupier", "Can sign in")

    page.listing.pick(lambda person: person.name == NAME)
    for _ in range(MAX_WRONG_PINS):
        with contextlib.suppress(RefusedError):
            roster.sign_in(NAME, "000000")
    wait(lambda: "Locked out by wrong PINs until" in cells(page.listing)[0][2])
    click(page, "Lift the lock")
    sees_row(page, NAME, "Croupier", "Can sign in")

    click(page, "Reset the PIN…")
    fill(simon.form(), "222222", "222222")
    simon.commit()
    assert roster.sign_in(NAME, "222222").changed_by == "simon"

    click(page, "Change the role…")
    simon.commit()
    click(page, "Disable…")
    simon.commit()
    sees_row(page, NAME, "Supervisor", "Disabled: cannot sign in")

    page.listing.pick(lambda person: person.name == "simon")
    click(page, "Disable…")
    click(simon.form(), "Disable them")
    simon.sees("simon is the last supervisor", simon.form())
