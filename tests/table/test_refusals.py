from tests.harness import CROUPIER


def both(refusal):
    return refusal.message, refusal.wording("fr").replace("\u00a0", " ").replace("\u202f", " ")


def test_a_refusal_is_in_english_and_can_be_put_wholly_in_french(table):
    assert both(table.attempt("close")) == (
        "You cannot close betting now: no coup is in play.",
        "Vous ne pouvez pas fermer les jeux maintenant : aucun coup n’est en cours.",
    )
    assert both(table.attempt("transfer", by=CROUPIER, id="a", player="ada", cents=1)) == (
        "Only the supervisor or the operator may give the command transfer.",
        "Seul le chef de table ou l’opérateur peut donner la commande transfer.",
    )
    assert both(table.attempt("card", card="1H"))[1].startswith("« 1H » n’est pas une carte")
    table.scan("AS ??")
    english, french = both(table.attempt("open"))
    assert english == "You cannot open betting while the table is held (unread_card, stray_card)."
    assert french.endswith("(carte non lue ; carte en trop).")


def test_braces_in_a_name_are_only_text(table):
    refusal = table.attempt("adjust", id="a", player="{0}{x}", cents=1, reason="x")
    assert both(refusal) == (
        "{0}{x} has no account at this table.",
        "{0}{x} n’a pas de compte à cette table.",
    )


def test_unseen_characters_are_shown_as_escapes(table):
    english, french = both(table.attempt("card", card="A\u200b♠\x1b"))
    assert english.startswith(r"“A\u200b♠\x1b” is not a card")
    assert french.startswith(r"« A\u200b♠\x1b » n’est pas une carte")
