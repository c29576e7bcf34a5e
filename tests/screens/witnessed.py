"""A served table with a witness, which wants a second person."""

import os
import tty

from tests.harness import LiveTable

COUP = "KD QS JS 5H TD TH 9S 4D"


class Witnessed(LiveTable):
    def __init__(self, parent):
        self._witness, self._witness_device = os.openpty()
        tty.setraw(self._witness_device)
        witness = {"port": os.ttyname(self._witness_device), "repeat_ms": 0, "lag_s": 30}
        super().__init__(parent, table={"second_person": True}, witness=witness)

    def __exit__(self, *_):
        super().__exit__()
        os.close(self._witness)
        os.close(self._witness_device)

    def close_betting(self):
        self.until(lambda view: view.witness.online)
        self.open()
        self.do("close")

    def witness(self, cards):
        expected = len(self.status().witness.cards) + len(cards.split())
        os.write(self._witness, "".join(f"{card}\r" for card in cards.split()).encode())
        self.until(lambda view: len(view.witness.cards) == expected)
