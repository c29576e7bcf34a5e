"""The staff and the coups that tests share."""

import msgspec

from croupier.table import commands as cmd
from croupier.table.commands import Actor

PIN = "123456"
CROUPIER = Actor("claire", "croupier")
SUPERVISOR = Actor("simon", "supervisor")

# Whole coups, named by how they end. The first card decides Couleur.
REFAIT = "KS QH JD AC TH TS 9C 2D"
TIE_35 = "KC QD JS 5C TD TC KH 5H"
RED_COULEUR = "KD QS 9H 7C JH JC 8S 5D"
RED_INVERSE = "QC 9D 8H 9S 7H 8D 7S 6C 3H"
BLACK_COULEUR = "6S 7D 8C 6H 4S 9C 9H 8S 8H"
BLACK_INVERSE = "6D 7C 8D 6S 5S 9S 9D 7S 9C"


def command(name, **fields):
    return msgspec.convert({"do": name, **fields}, cmd.AnyCommand)


def actor_for(order):
    return CROUPIER if "croupier" in order.roles else SUPERVISOR
