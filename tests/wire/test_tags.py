"""Stored kinds and wire tags, with their fields. Add to `tags.json`, and never change a line."""

import json
from pathlib import Path

import pytest

from croupier.table import commands, events
from croupier.wire import feed, ledger, link, private, public, queries
from croupier.wire.queries import clips  # noqa: F401

PINNED = json.loads(Path(__file__).with_name("tags.json").read_text())
FAMILIES = {
    "journal": events.Event,
    "commands": commands.Command,
    "queries": queries.Query,
    "link": link.Message,
    "feed requests": feed.Request,
    "feed notices": feed.Notice,
    "public": public.PublicEvent,
    "private": private.Private,
    "ledger": ledger.LedgerEntry,
}


def leaves(kind):
    children = kind.__subclasses__()
    return [leaf for child in children for leaf in leaves(child)] if children else [kind]


def fields_by_tag(family):
    return {each.__struct_config__.tag: each.__struct_encode_fields__ for each in leaves(family)}


@pytest.mark.parametrize("name", FAMILIES)
def test_every_tag_is_pinned_and_keeps_its_fields(name):
    found = fields_by_tag(FAMILIES[name])
    assert found.keys() == PINNED[name].keys()
    for tag, fields in PINNED[name].items():
        assert set(fields.split()) <= set(found[tag]), tag
