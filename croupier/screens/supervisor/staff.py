"""The staff: adding, disabling and unlocking people, and resetting their PINs."""

from typing import Final

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit

from croupier.errors import CroupierError
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.dialogs import Form, required
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing
from croupier.screens.supervisor.page import Page
from croupier.table import commands as cmd
from croupier.wire.link import Reply
from croupier.wire.staff import STUDIO_SENDER, Listed, StaffList

LOOK_EVERY_MS: Final = 2_000
"""Locks end, and other tables make changes, with no news of it."""
_ROLES: Final = {"croupier": Phrase("Croupier"), "supervisor": Phrase("Supervisor")}
_COLOURS: Final = {"locked": theme.DANGER, "disabled": theme.MUTED}


def _colour(person: Listed) -> QColor | None:
    return _COLOURS.get(person.status)


class StaffPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.listing = Listing[Listed](
            (
                Column(tr("Name"), lambda person: person.name, _colour),
                Column(tr("Role"), lambda person: _ROLES[person.role](language()), _colour),
                Filler(tr("At this table"), self._status, _colour),
            )
        )
        self.reach = w.caption(wrap=True)
        self._name = w.label(size=19, bold=True, wrap=True)
        self._unlock = w.button(tr("Lift the lock"), self._lift_lock, "main")
        self._pin = w.button(tr("Reset the PIN…"), self._reset_pin)
        self._role = w.button(tr("Change the role…"), self._change_role)
        self._enable = w.button(tr("Enable again…"), lambda: self._set_enabled(on=True))
        self._disable = w.button(tr("Disable…"), lambda: self._set_enabled(on=False), "grave")
        actions = self._unlock, self._pin, self._role, self._enable, self._disable
        side = w.panel(self._name, *actions, None)
        side.setFixedWidth(320)
        top = w.across((self.reach, 1), w.button(tr("Add someone…"), self._add, "main"))
        self.setLayout(w.down(top, (w.across((self.listing, 1), side), 1), margin=16))
        self.listing.picked.connect(self._offer)
        self._offer()
        timer = QTimer(self, interval=LOOK_EVERY_MS)
        timer.timeout.connect(self.refresh_if_shown)
        timer.start()

    def refresh(self) -> None:
        if self.link.live:
            self.link.send(self, cmd.ListStaff(), self._show)

    def _show(self, reply: Reply) -> None:
        if not reply.ok:
            self.listing.show_records([], reply.message)
        elif (staff := list(_read(reply).staff)) != self.listing.records:
            picked, bar = self.listing.current, self.listing.verticalScrollBar()
            place = bar.value()
            self.listing.show_records(staff)
            self.listing.pick(lambda person: picked is not None and person.name == picked.name)
            bar.setValue(place)
        self._offer()
        self._say_reach()

    def _status(self, person: Listed) -> str:
        if person.status == "disabled":
            return tr("Disabled: cannot sign in")
        if person.locked_until:
            until = f"{self.link.formats.local(person.locked_until):%H:%M:%S}"
            return tr("Locked out by wrong PINs until {time}", time=until)
        return tr("Signed in now") if person.signed_in else tr("Can sign in")

    def _say_reach(self) -> None:
        senders = self.link.state.health.publishers if self.link.state else ()
        studio = next((each for each in senders if each.name == STUDIO_SENDER), None)
        if studio is None:
            text = tr("A change here holds only at {table}.", table=self.link.title)
        elif studio.error:
            text = tr("The studio cannot be reached. Changes hold here now, and elsewhere later.")
        else:
            text = tr("A change here holds at every table of the studio. A lock is this table's.")
        self.reach.setText(text)
        self.reach.set_colour(theme.DANGER if studio and studio.error else theme.MUTED)

    def _offer(self) -> None:
        person = self.listing.current
        status = person.status if person else None
        self._name.setText(person.name if person else tr("Pick someone in the list."))
        self._name.set_colour(theme.IVORY if person else theme.MUTED)
        self._unlock.setVisible(status == "locked")
        self._pin.setVisible(person is not None)
        self._role.setVisible(person is not None)
        self._enable.setVisible(status == "disabled")
        self._disable.setVisible(status in ("active", "locked"))

    @property
    def _picked(self) -> Listed:
        assert self.listing.current is not None, "its buttons are hidden until someone is picked"
        return self.listing.current

    def _add(self) -> None:
        about = tr("Let them type their own PIN, of 6 digits or more.")
        form = Form(self, self.link, tr("Add someone to the staff"), about, tr("Add them"))
        name, role = form.field(tr("Name")), w.Choice(_ROLES)
        form.body.addLayout(w.captioned(tr("Role"), role))
        pins = _pin_fields(form)

        def build() -> tuple[cmd.Command, str]:
            person = required(name)
            news = tr("{name} is on the staff.", name=person)
            return cmd.AddStaff(person, role.currentData(), _typed_pin(*pins)), news

        form.ask(build)

    def _lift_lock(self) -> None:
        name = self._picked.name
        self.link.do(cmd.Unlock(name), tr("{name} can sign in again.", name=name))

    def _reset_pin(self) -> None:
        name = self._picked.name
        about = tr("Let {name} type a new PIN, of 6 digits or more.", name=name)
        about += " " + tr("It signs them out, and raises an alarm.")
        form = Form(self, self.link, tr("Reset a PIN"), about, tr("Reset the PIN"))
        pins, news = _pin_fields(form), tr("{name} has a new PIN.", name=name)
        form.ask(lambda: (cmd.ResetPin(name, _typed_pin(*pins)), news))

    def _change_role(self) -> None:
        name = self._picked.name
        if self._picked.role == "croupier":
            command = cmd.SetRole(name, "supervisor")
            about = tr("{name} will be a supervisor, and can no longer deal.", name=name)
        else:
            command = cmd.SetRole(name, "croupier")
            about = tr("{name} will be a croupier, and can no longer supervise.", name=name)
        about += " " + tr("It signs them out, and raises an alarm.")
        form = Form(self, self.link, tr("Change a role"), about, tr("Change the role"))
        form.ask(lambda: (command, tr("{name} has a new role.", name=name)))

    def _set_enabled(self, *, on: bool) -> None:
        name = self._picked.name
        if on:
            about = tr("{name} will be able to sign in, with the PIN that they had.", name=name)
            form = Form(self, self.link, tr("Enable someone"), about, tr("Enable them"))
            news = tr("{name} can sign in again.", name=name)
        else:
            about = tr("{name} is signed out at once, even in mid-coup.", name=name)
            form = Form(self, self.link, tr("Disable someone"), about, tr("Disable them"), "grave")
            news = tr("{name} may no longer sign in.", name=name)
        form.ask(lambda: (cmd.EnableStaff(name, on), news))


def _read(reply: Reply) -> StaffList:
    return msgspec.json.decode(reply.data, type=StaffList)


def _pin_fields(form: Form) -> list[QLineEdit]:
    fields = [
        form.field(title, longest=cmd.MAX_NAME) for title in (tr("New PIN"), tr("New PIN again"))
    ]
    for field in fields:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    return fields


def _typed_pin(first: QLineEdit, again: QLineEdit) -> str:
    if first.text() != again.text():
        raise CroupierError(tr("The two PINs differ: type them again."))
    return first.text()
