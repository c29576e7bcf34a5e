"""Every command of `ctl`. Its usage is both its help and its grammar."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from msgspec import Struct

from croupier.table import commands as c
from croupier.wire import queries as q


class SavePdf(Struct, frozen=True):
    file: str
    coup: c.Number
    player: c.Name | None = None


class Entry(NamedTuple):
    usage: str
    makes: type[c.Command | q.Query | SavePdf]
    does: str
    fixed: Mapping[str, object] = {}

    @property
    def name(self) -> str:
        return self.usage.split()[0]


_AMEND: Final = "--reason TEXT [--coup N] [--revision N] [--preview]"
_PERIOD: Final = "[--since WHEN] [--until WHEN]"
_WHO: Final = "[--croupier NAME] [--player NAME]"

SECTIONS: Final = {
    "For either role": (
        Entry("status", c.Status, "Show the table's state."),
        Entry("new-shoe", c.NewShoe, "Start a freshly shuffled shoe."),
        Entry("burn", c.Burn, "Take the stray cards out of play."),
        Entry("prove [full|rest]", c.Prove, "Scan all 312 cards, or those behind the cut."),
        Entry("end-proof", c.EndProof, "End the scan, and tell what is missing or extra."),
    ),
    "For the croupier": (
        Entry("take-over", c.TakeOver, "Go on duty, between coups."),
        Entry("open", c.Open, "Open betting."),
        Entry("last-bets", c.LastBets, "Start a short countdown."),
        Entry("close", c.Close, "Close betting."),
        Entry("cancel", c.Cancel, "Void the coup before its first card."),
        Entry("confirm", c.Confirm, "Publish the result and settle the bets."),
        Entry("card CARD [--at N]", c.KeyCard, "Name the first ??, or key in a card."),
        Entry("undo", c.Undo, "Take back the last card keyed in."),
        Entry("rescanned", c.Rescanned, "Move the last card read to the place of the ??."),
        Entry("dismiss", c.Dismiss, "Say that no card left the shoe."),
        Entry("count-repeat", c.CountRepeat, "Count a suspected repeat as a card."),
        Entry("checked", c.Checked, "Say that the felt and the screen agree."),
        Entry("call", c.Call, "Call the supervisor."),
    ),
    "For the supervisor": (
        Entry(f"correct CARD… {_AMEND} [--burned CARD…]", c.Correct, "Give a coup's true cards."),
        Entry(f"void {_AMEND}", c.Void, "Void a coup and return its stakes."),
        Entry("manual on|off", c.Manual, "Let the croupier key in every card."),
        Entry("pause", c.Pause, "Hold the table."),
        Entry("resume", c.Resume, "End a pause, or answer the croupier's call."),
        Entry("close-table", c.CloseTable, "Close after the coup in play."),
        Entry("open-table", c.OpenTable, "Open the table again."),
        Entry("apres-off", c.ApresOff, "Take no Après bets for the rest of the shoe."),
        Entry("note COUP TEXT…", c.Note, "Add a note to a coup."),
        Entry("acknowledge ALARM [--note TEXT]", c.Acknowledge, "Sign off an alarm, by its key."),
        Entry("transfer ID PLAYER CENTS", c.Transfer, "Pay in, or out if negative."),
        Entry("cash-out ID PLAYER", c.CashOut, "Pay out the whole balance."),
        Entry("adjust ID PLAYER CENTS --reason TEXT", c.Adjust, "Adjust a balance."),
        Entry("balance PLAYER", c.Balance, "Show a player's account."),
        Entry("block PLAYER [--reason TEXT]", c.Block, "Refuse a player's bets."),
        Entry("unblock PLAYER [--reason TEXT]", c.Block, "Take them again.", {"on": False}),
        Entry("renumber COUP", c.Renumber, "After a restore: give the next coup's number."),
        Entry("reconciled --reason TEXT", c.Reconciled, "After a restore: the accounts agree."),
    ),
    "Records, for the supervisor": (
        Entry(
            f"search [--coup N] {_PERIOD} [--shoe N] {_WHO} [--incident KIND]",
            q.Search,
            "Find coups, the newest first.",
        ),
        Entry("timeline COUP [--player NAME]", q.Timeline, "List all that happened in a coup."),
        Entry("bets COUP [--player NAME]", q.CoupBets, "List a coup's bets and payouts."),
        Entry("pdf COUP FILE [--player NAME]", SavePdf, "Save a coup's record as one page."),
        Entry("alarms [--open-only]", q.Alarms, "List alarms and players' queries."),
        Entry(f"reports [--by day|turn|shoe] {_PERIOD}", q.Reports, "Sum up the play."),
        Entry(f"events [--topic TOPIC] {_PERIOD}", q.EventLog, "List significant events."),
        Entry("betting-list PLAYER", q.BettingList, "List a player's coups and transfers."),
        Entry(
            f"statement PLAYER {_PERIOD} [--oldest-first]",
            q.Statement,
            "List every change to a balance.",
        ),
    ),
    "Records, for either role": (
        Entry("coups [--first N] [--last N] [--oldest-first]", q.Coups, "List results."),
        Entry("statistics [--span last_100|day|all]", q.Statistics, "Count results."),
        Entry("records", q.Records, "Show the longest runs."),
        Entry("terms", q.Help, "Show the limits and the pay table."),
        Entry("revealed-shoe [--shoe N]", q.RevealedShoe, "Show a virtual shoe that has ended."),
    ),
}
ENTRIES: Final = {entry.name: entry for section in SECTIONS.values() for entry in section}

_INTRODUCTION: Final = """\
Usage: croupier ctl DIR|ADDRESS --as NAME [--trust CERT] [COMMAND…]

Give a table one staff command, or one a line from standard input. Each is
answered with one line of JSON. The PIN comes from CROUPIER_PIN or a prompt.

  --as NAME     Who gives the commands.
  --trust CERT  The certificate to trust, for a table reached by its address.
"""
_PAGING: Final = "A list takes --limit N, and --cursor with the `next` of the page before."
_COLUMN: Final = 28


def help_text() -> str:
    lines = [_INTRODUCTION]
    for title, entries in SECTIONS.items():
        lines.append(f"{title}:")
        for entry in entries:
            gap = "\n  " + " " * _COLUMN if len(entry.usage) >= _COLUMN else ""
            lines.append(f"  {entry.usage:<{_COLUMN}}{gap}{entry.does}")
        lines.append("")
    return "\n".join([*lines, _PAGING])
