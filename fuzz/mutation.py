"""Changing an input a line or a word at a time. Flipped bytes seldom get past a JSON decoder."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Final

_WORD: Final = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[^\s,;:{}\[\]"]+')
_AWKWARD: Final = (
    *rb'0 1 -1 2 31 313 0.5 1e999 NaN true false null [] {} "" " " "??" "(table)" "house"'.split(),
    *(b"%d" % n for n in (10**12, 10**13, -(10**13), 2**53, 2**63, -(2**63) - 1, 10**30)),
    *(b'"%s"' % text for text in (rb"\ud800", rb"\u0000", rb"a\nb", rb"\u001b[2J", b"\xff")),
    *(text.encode() for text in ("ß", "İ", "²", "١٢", "\u2028", "\x85", "\ufeff", "'", '"', "--")),
    b'"%s"' % (b"x" * 128),
    b"9" * 600,
    b"[" * 1200 + b"]" * 1200,
)


class Mutator:
    """`mutate_bytes` is the fuzzer's own, which knows what the code compares its input with."""

    def __init__(self, samples: Sequence[bytes], mutate_bytes: Callable[[bytes, int], bytes]):
        self._lines = [line for sample in samples for line in sample.split(b"\n")]
        self._words = sorted({word for sample in samples for word in _WORD.findall(sample)})
        self._mutate_bytes = mutate_bytes

    def __call__(self, data: bytes, max_size: int, seed: int) -> bytes:
        dice, lines = Random(seed), data.split(b"\n")
        at = dice.randrange(len(lines))
        match dice.randrange(8):
            case 0 | 1:
                lines.insert(at, dice.choice(dice.choice((lines, self._lines))))
            case 2:
                del lines[at]
            case 3 | 4 | 5:
                lines[at] = self._swap_a_word(lines[at], dice)
            case _:
                return self._mutate_bytes(data, max_size)
        return b"\n".join(lines)[:max_size]

    def _swap_a_word(self, line: bytes, dice: Random) -> bytes:
        spans = [word.span() for word in _WORD.finditer(line)]
        start, end = dice.choice(spans or [(0, 0)])
        return line[:start] + dice.choice(dice.choice((self._words, _AWKWARD))) + line[end:]
