"""Text, and the cell that it must become in any CSV: the table's exports or the player's page."""

FORMULAS = [
    ("=A1", "'=A1"),
    ("+1", "'+1"),
    ("-1", "'-1"),
    ("  @SUM(A1)", "'  @SUM(A1)"),
    ("＝A1", "'＝A1"),
    ("＋1;－1;＠A1", "'＋1;'－1;'＠A1"),
    ('"=A1"', '\'"=A1"'),
    ("ada;=A1", "ada;'=A1"),
    ('ada; "=A1', "ada;' \"=A1"),
    ("ada\n=A1", "ada\n'=A1"),
    ("ada\t=A1", "ada\t'=A1"),
    ("ada\r\n=A1", "ada\r'\n'=A1"),
    ("\t=A1", "'\t'=A1"),
    (";=A1", ";'=A1"),
    ("\xa0=A1", "'\xa0=A1"),
    ("\ufeff=A1", "'\ufeff=A1"),
    ("\x01\x1f\x85=A1", "'\x01\x1f\x85=A1"),
    ("ada,=A1", "ada,=A1"),
    ("\tada", "\tada"),
    ("table-1", "table-1"),
]
