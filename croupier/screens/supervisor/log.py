"""The log of significant events."""

from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import books_name
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, Pager, muted
from croupier.screens.supervisor.page import Page, Period
from croupier.screens.supervisor.words import TOPICS
from croupier.wire.queries import EventLog
from croupier.wire.queries.replies import Logged


class LogPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.topic, self.period = w.Choice({None: "Everything"}, TOPICS), Period(link)
        self.problem = w.Problem()
        columns: list[Column[Logged]] = [
            Column("Time", lambda event: link.formats.moment(event.at), muted),
            Column("Topic", lambda event: TOPICS[event.topic], muted),
            Column("Who", lambda event: event.actor),
            IfAny("Casino", books_name, muted),
            Column("Coup", lambda event: str(event.coup or ""), muted),
            Filler("What", _story),
        ]
        self.listing = Listing(columns, "Nothing of that kind happened then.", wrap=True)
        self._pager = Pager(link, self.listing, lambda page: page.events)
        show = w.down(None, w.button("Show", self.load, "main"))
        asking = w.across(w.captioned("Topic", self.topic), *self.period.parts, show, None)
        self.setLayout(w.down(w.panel(asking, self.problem, (self.listing, 1)), margin=16))
        self.topic.activated.connect(self.load)
        for box in (self.period.since, self.period.until):
            box.returnPressed.connect(self.load)
        self.listing.opened.connect(self._open_coup)
        self.load()

    def refresh(self) -> None:
        self._pager.refresh()

    def load(self) -> None:
        if not (period := self.problem.check(self.period.read)):
            return
        since, until = period
        self._pager.load(EventLog(topic=self.topic.currentData(), since=since, until=until))

    def _open_coup(self, event: Logged) -> None:
        if event.coup:
            self.link.coup_wanted.emit(event.coup, None)


def _story(event: Logged) -> str:
    changes = [
        f"{each.what}: {each.before or 'unset'}  →  {each.after or 'unset'}"
        for each in event.changes
    ]
    return "\n".join([event.text, *changes, *([f"“{event.reason}”"] if event.reason else [])])
