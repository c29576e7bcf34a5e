"""The log of significant events."""

from croupier.documents.accounts import actor_name
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import books_name
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, Pager, muted
from croupier.screens.supervisor.page import Page, Period
from croupier.screens.supervisor.words import TOPICS, headed, quoted
from croupier.wire.queries import EventLog
from croupier.wire.queries.replies import Logged


class LogPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.topic, self.period = w.Choice({None: tr("Everything")}, TOPICS), Period(link)
        self.problem = w.Problem()
        columns: list[Column[Logged]] = [
            Column(tr("Time"), lambda event: link.formats.moment(event.at), muted),
            Column(tr("Topic"), lambda event: TOPICS[event.topic](language()), muted),
            Column(tr("Who"), lambda event: actor_name(event.actor, language())),
            IfAny(tr("Casino"), books_name, muted),
            Column(tr("Coup"), lambda event: str(event.coup or ""), muted),
            Filler(tr("What"), _story),
        ]
        self.listing = Listing(columns, tr("Nothing of that kind happened then."), wrap=True)
        self._pager = Pager(link, self.listing, lambda page: page.events)
        show = w.down(None, w.button(tr("Show"), self.load, "main"))
        asking = w.across(w.captioned(tr("Topic"), self.topic), *self.period.parts, show, None)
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
    unset = tr("unset")
    lines = [event.text]
    for each in event.changes:
        before, after = each.before or unset, each.after or unset
        lines.append(headed(each.what, f"{before}  →  {after}"))
    if event.reason:
        lines.append(quoted(event.reason))
    return "\n".join(lines)
