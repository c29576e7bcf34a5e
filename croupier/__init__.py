"""Croupier: a live-dealer Trente et Quarante table. Only `croupier.api` is public."""

__version__ = "0.2.0"
