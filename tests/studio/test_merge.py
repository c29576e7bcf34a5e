import itertools

import msgspec
import pytest
from msgspec.structs import replace

from croupier.studio.entries import Block, Entry, Member
from croupier.studio.merge import Agreed, Held, Merged, Shared, merge

LEA = Member("Léa", "croupier", "first", enabled=True)
DISABLED, PROMOTED = replace(LEA, enabled=False), replace(LEA, role="supervisor")
OUR_PIN, THEIR_PIN = replace(LEA, pin_hash="ours"), replace(LEA, pin_hash="theirs")
BLOCKED, FREE = Block("ada", True, "asked to be"), Block("ada", False)
MEMBERS = [
    Member("Léa", *fields)
    for fields in itertools.product(("croupier", "supervisor"), "abc", (True, False))
]


def since(agreed, *, here=None, there=None):
    """Each side that is given has changed the entry since they agreed."""
    ours = Held(here, 6) if here else Held(agreed, 5)
    theirs = Shared(there, 11) if there else Shared(agreed, 10)
    return merge(ours, theirs, Agreed(agreed, 5, 10))


def joining(ours, theirs):
    return merge(Held(ours, 1), Shared(theirs, 10), None)


def test_each_side_gets_the_names_that_only_the_other_has():
    assert merge(Held(LEA, 1), None, None) == Merged(LEA, must_share=True)
    assert merge(None, Shared(LEA, 3), None) == Merged(LEA)


def test_an_entry_that_the_studio_has_lost_is_put_back():
    assert merge(Held(BLOCKED, 0), None, Agreed(BLOCKED, 0, 10)) == Merged(BLOCKED, True)


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        (OUR_PIN, THEIR_PIN, Merged(THEIR_PIN)),
        (replace(LEA, name="LÉA"), LEA, Merged(LEA)),
        (LEA, DISABLED, Merged(DISABLED)),
        (DISABLED, THEIR_PIN, Merged(replace(THEIR_PIN, enabled=False), must_share=True)),
        (PROMOTED, THEIR_PIN, Merged(THEIR_PIN, clashing_role="supervisor")),
        (BLOCKED, FREE, Merged(BLOCKED, must_share=True)),
        (FREE, BLOCKED, Merged(BLOCKED)),
    ],
)
def test_on_joining_the_studios_entry_stands_but_a_bar_wins(ours, theirs, merged):
    assert joining(ours, theirs) == merged


@pytest.mark.parametrize(
    ("before", "after"), [(BLOCKED, FREE), (DISABLED, LEA), (LEA, PROMOTED), (LEA, OUR_PIN)]
)
def test_a_change_on_one_side_stands_even_if_it_lifts_a_bar(before, after):
    assert since(before) == Merged(before)
    assert since(before, here=after) == Merged(after, must_share=True)
    assert since(before, there=after) == Merged(after)


def test_changes_to_different_things_both_stand():
    assert since(LEA, here=OUR_PIN, there=PROMOTED).entry == replace(PROMOTED, pin_hash="ours")
    assert since(LEA, here=PROMOTED, there=DISABLED).entry == replace(PROMOTED, enabled=False)


def test_of_two_new_pins_the_studios_stands():
    assert since(LEA, here=OUR_PIN, there=THEIR_PIN).entry == THEIR_PIN


@pytest.mark.parametrize(("barred", "free"), [(BLOCKED, FREE), (DISABLED, LEA)])
def test_a_bar_given_again_outlasts_a_lifting_that_did_not_know_of_it(barred, free):
    assert since(barred, here=barred, there=free).entry == barred
    assert since(barred, here=free, there=barred).entry == barred
    assert since(barred, here=free, there=free).entry == free


def test_when_both_have_changed_a_bar_on_either_side_wins_and_nothing_clashes():
    for agreed, ours, theirs in itertools.product(MEMBERS, repeat=3):
        merged = since(agreed, here=ours, there=theirs)
        assert merged.entry.enabled == (ours.enabled and theirs.enabled)
        assert merged.clashing_role is None


@pytest.mark.parametrize("revision", [9, 10])
def test_a_studio_that_has_gone_back_does_not_bring_back_an_old_pin_or_lift_a_bar(revision):
    latest = replace(OUR_PIN, enabled=False)
    merged = merge(Held(latest, 5), Shared(LEA, revision), Agreed(latest, 5, 10))
    assert merged == Merged(latest, must_share=True)


def test_an_older_staff_list_that_was_put_back_by_hand_joins():
    assert merge(Held(LEA, 4), Shared(OUR_PIN, 10), Agreed(OUR_PIN, 5, 10)) == Merged(OUR_PIN)


def test_names_that_look_the_same_have_one_key():
    assert replace(LEA, name="LE\u0301A").key == LEA.key != Block("léa", True).key
    assert Block("Ada", True).key != BLOCKED.key


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "member", "name": "(table)", "role": "croupier", "pin_hash": "", "enabled": True},
        {"type": "member", "name": "a\nb", "role": "croupier", "pin_hash": "", "enabled": True},
        {"type": "member", "name": "ada", "role": "operator", "pin_hash": "", "enabled": True},
        {"type": "block", "account": "acme\x1fada", "on": True},
        {"type": "block", "account": "", "on": True},
    ],
)
def test_what_no_table_could_have_written_is_no_entry(fields):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(fields, Entry)
