"""One player's round as a page, for a support desk. It has no script, and loads only its clip."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import Final
from urllib.parse import quote

from croupier.alarms.wording import money
from croupier.game.cards import Card
from croupier.locales.formats import format_duration
from croupier.video.clip_files import Condition
from croupier.wire.queries.replies import Clip, CoupRecord, PaymentRecord, RoundRecord, SettledBet

_STYLE: Final = files(__package__).joinpath("round_page.css").read_text("utf-8")
_STYLE_HASH: Final = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
HEADERS: Final = {
    "Content-Security-Policy": (
        f"default-src 'none'; media-src 'self'; style-src 'sha256-{_STYLE_HASH}'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}

_SUITS: Final = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_FATES: Final = {
    "push": "Returned on a tie",
    "halved": "Halved by the refait",
    "insured": "Saved by insurance",
    "prison": "Sent to prison",
}
_KINDS: Final = {"debit": "Bet", "credit": "Win", "rollback": "Rollback", "finish": "End of round"}
_STATUSES: Final = {"made": "Confirmed", "unpaid": "Not yet made", "unanswered": "Not answered"}
_NOT_SHOWN: Final = {
    "absent": "A clip was kept, but its file is not at this table.",
    "altered": "A clip was kept, but its file has been altered since, so it is not shown.",
}


def refusal_page(message: str) -> str:
    return _page("This round cannot be shown", f"<p>{escape(message)}</p>")


def round_page(record: RoundRecord, table: str, own_currency: str, clip: str | None) -> str:
    """`clip` is from `clip_section`."""
    currency, result = record.currency or own_currency, record.result
    facts = {
        "Player": record.player,
        "Casino": record.casino,
        "Table": table,
        "Round": next((each.round for each in record.payments if not each.correction), None),
        "Ended": result and _time(result.at),
        "Amounts in": currency,
    }
    listed = (f"<dt>{name}</dt><dd>{escape(fact)}</dd>" for name, fact in facts.items() if fact)
    parts = [f"<dl>{''.join(listed)}</dl>", "<h2>Result</h2>", _result(record.coup, result)]
    if clip:
        parts.append(clip)
    if record.bets:
        heading = "Bet", "Outcome", "Stake", "Insurance", "Came back", "Net"
        parts += "<h2>Bets</h2>", _table(heading, map(_bet, record.bets), words=2)
        net = money(sum(bet.net for bet in record.bets))
        parts.append(f"<p>The player’s net is <b>{net} {escape(currency)}</b>.</p>")
    if record.payments:
        rows = map(_payment, record.payments)
        parts += "<h2>Payments</h2>", _table(("Payment", "Status", "Time", "Amount"), rows, words=3)
    return _page(f"Trente et Quarante{f', coup {record.coup}' if record.coup else ''}", *parts)


def clip_section(clip: Clip, condition: Condition, token: str) -> str:
    parts = ["<h2>Video</h2>"]
    if condition == "intact":
        source = f"?token={quote(token)}&amp;clip"
        parts.append(f'<video controls playsinline aria-label="The coup" src="{source}"></video>')
        parts.append(f"<p>It starts at {_time(clip.starts_at)}.</p>")
    else:
        parts.append(f"<p>{_NOT_SHOWN[condition]}</p>")
    for gap in clip.gaps:
        if gap.until <= clip.starts_at:
            where = "before the clip starts"
        elif gap.until == clip.until:
            where = "after the clip ends"
        else:
            where = f"so the picture stands still at {format_duration(clip.position_ms(gap.since))}"
        parts.append(
            f'<p class="gap"><b>Gap in the recording:</b> {gap.seconds:.1f} s'
            f" from {_time(gap.since)}, {where}.</p>"
        )
    return "".join([*parts, f"<small>SHA-256 {escape(clip.sha256)}</small>"])


def _page(title: str, *parts: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style>"
        f"<main><h1>{title}</h1>{''.join(parts)}</main></html>"
    )


def _result(coup: int | None, result: CoupRecord | None) -> str:
    if coup is None:
        return "<p>This round was lost when the table was restored, and is rolled back.</p>"
    if result is None:
        return "<p>This coup is still in play.</p>"
    if result.status == "void":
        return "<p>This coup is void, so its stakes are returned.</p>"
    rows = ("Black", result.black_total, result.black), ("Red", result.red_total, result.red)
    felt = (
        f"<p><b>{row} {total}</b>{''.join(map(_card, cards))}</p>" for row, total, cards in rows
    )
    won = f"{result.winner} and {result.colour} win" if result.colour else "the rows tie"
    revised = f" It was corrected, and this is revision {result.revision}." * (result.revision > 1)
    return (
        f'<div class="felt">{"".join(felt)}</div>'
        f'<p><i lang="fr">{escape(result.call.rstrip("."))}</i>: {won}.{revised}</p>'
    )


def _card(card: Card) -> str:
    rank, suit = card[0].replace("T", "10"), card[1]
    return f'<span class="card{" red" * (suit in "HD")}">{rank}{_SUITS[suit]}</span>'


def _bet(bet: SettledBet) -> Sequence[str]:
    name = f"Exact {bet.total}" if bet.total else bet.on.replace("apres", "après").capitalize()
    outcome = _FATES.get(bet.fate, bet.fate.capitalize())
    if (release := bet.release) and release.fate != "waiting":
        outcome += f", then {release.fate} " + (
            f"in coup {release.coup}" if release.coup else "for half"
        )
    cents = bet.stake, bet.premium, bet.net + bet.stake + bet.premium, bet.net
    return name, outcome, *map(money, cents)


def _payment(payment: PaymentRecord) -> Sequence[str]:
    what = _KINDS[payment.kind] + ", for a correction" * payment.correction
    return (
        f"{what}<small>{escape(payment.id)}</small>",
        _STATUSES.get(payment.status, payment.status.replace("_", " ").capitalize()),
        _time(payment.ended_at or payment.ordered_at),
        money(payment.cents) if payment.cents else "",
    )


def _time(stamp: str) -> str:
    return f"{stamp[:10]} {stamp[11:19]} UTC"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]], words: int) -> str:
    """The cells are HTML. After the first `words` columns they are figures."""

    def row(tag: str, cells: Sequence[str]) -> str:
        kinds = ["words"] * words + ["figure"] * (len(cells) - words)
        each = (
            f'<{tag} class="{kind}">{cell}</{tag}>' for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(each)}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f'<div class="wide" tabindex="0"><table>{row("th", heading)}{body}</table></div>'
