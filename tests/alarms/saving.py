import msgspec


def reloaded(watch):
    """The watch as it would be after a restart."""
    return msgspec.json.decode(msgspec.json.encode(watch), type=type(watch))


def is_plain_json(finding):
    return reloaded(finding) == finding
