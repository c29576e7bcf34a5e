"""Reading when an MP4's frames are, and joining several such files on one time line.

MediaMTX ends a clip at the first gap, so what follows one comes as another file. Joining them
writes a new index over the same frames: none is decoded or changed.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, islice, pairwise
from typing import IO, Final, NamedTuple

_VIDEO: Final = b"vide"
_MS: Final = 1000
_LONGEST: Final = 2**32 - 1
_COPY_BYTES: Final = 1 << 20


class Mp4Error(Exception): ...


class Sample(NamedTuple):
    at_s: float
    """When it is decoded. Those before 0 are there only for later ones to be decoded from."""
    lasts_s: float
    shown_after_s: float
    offset: int
    size: int
    is_key: bool
    description: bytes


@dataclass
class Track:
    kind: bytes
    timescale: int
    header: bytes
    handler: bytes
    media: dict[bytes, bytes]
    """The boxes of its `minf`, but for the index."""
    samples: list[Sample] = field(default_factory=list)


class Movie(NamedTuple):
    brands: bytes
    header: bytes
    tracks: list[Track]
    data: range
    """Where its samples are in the file."""

    @property
    def frames(self) -> list[Sample]:
        return next((track.samples for track in self.tracks if track.kind == _VIDEO), [])


def read(file: IO[bytes], span: range) -> Movie:
    """The MP4 that lies in that part of the file."""
    try:
        found, at = {}, span.start
        while at < span.stop:
            file.seek(at)
            size, name = struct.unpack(">I4s", file.read(8))
            if size < 8 or at + size > span.stop:
                raise Mp4Error("it is cut short, or is not an MP4")
            found[name], at = range(at + 8, at + size), at + size
        brands, movie = (b"".join(_bytes_of(file, found[name])) for name in (b"ftyp", b"moov"))
        header = dict(_boxes(movie))[b"mvhd"]
        tracks = [
            _track(body, _timescale(header), span.start)
            for name, body in _boxes(movie)
            if name == b"trak"
        ]
        return Movie(brands, header, tracks, found[b"mdat"])
    except (struct.error, LookupError, ZeroDivisionError):
        raise Mp4Error("it is not an MP4") from None


def join(source: IO[bytes], parts: Sequence[tuple[float, Movie]]) -> Iterator[bytes]:
    """One file, in which each part begins so many seconds in. A frame stays until the next."""
    first = parts[0][1]
    sizes = [len(movie.data) for _, movie in parts]

    def head(data_at: int) -> bytes:
        tracks = _merged(parts, accumulate(sizes, initial=data_at))
        length_ms = max(_length_ms(track) for track in tracks)
        header = first.header[:12] + struct.pack(">II", _MS, length_ms) + first.header[20:96]
        boxes = (_trak(number, track) for number, track in enumerate(tracks, start=1))
        movie = _box(b"moov", _box(b"mvhd", header, struct.pack(">I", len(tracks) + 1)), *boxes)
        return _box(b"ftyp", first.brands) + movie + struct.pack(">I4s", 8 + sum(sizes), b"mdat")

    yield head(len(head(0)))
    for _, movie in parts:
        yield from _bytes_of(source, movie.data)


def _bytes_of(file: IO[bytes], span: range) -> Iterator[bytes]:
    file.seek(span.start)
    for at in span[::_COPY_BYTES]:
        yield file.read(min(_COPY_BYTES, span.stop - at))


def _boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        yield name, data[at + 8 : at + size]
        at += max(size, 8)


def _timescale(header: bytes) -> int:
    if header[0]:
        raise Mp4Error("it has 64-bit times")
    return int.from_bytes(header[12:16])


def _rows(table: bytes, layout: str) -> list[tuple[int, ...]]:
    return list(struct.iter_unpack(f">{layout}", table[8:]))


def _expanded(table: bytes, layout: str, most: int) -> list[int]:
    return list(islice((each for count, each in _rows(table, layout) for _ in range(count)), most))


def _track(body: bytes, movie_timescale: int, file_start: int) -> Track:
    boxes = dict(_boxes(body))
    media = dict(_boxes(boxes[b"mdia"]))
    handler, scale = media[b"hdlr"], _timescale(media[b"mdhd"])
    track = Track(handler[8:12], scale, boxes[b"tkhd"], handler, dict(_boxes(media[b"minf"])))
    tables = dict(_boxes(track.media.pop(b"stbl")))
    start_s = 0.0
    for lasts, begins, _ in _rows(dict(_boxes(boxes.get(b"edts", b""))).get(b"elst", b""), "IiI"):
        start_s += lasts / movie_timescale if begins == -1 else -begins / scale
    sizes = [size for (size,) in _rows(tables[b"stsz"][4:], "I")]
    lengths = _expanded(tables[b"stts"], "II", len(sizes))
    delays = _expanded(tables.get(b"ctts", b""), "Ii", len(sizes)) or [0] * len(sizes)
    keys = {number for (number,) in _rows(tables[b"stss"], "I")} if b"stss" in tables else None
    descriptions = [_box(*each) for each in _boxes(tables[b"stsd"][8:])]
    runs = {first: (count, which) for first, count, which in _rows(tables[b"stsc"], "III")}
    count = which = ticks = 0
    for chunk, (chunk_start,) in enumerate(_rows(tables[b"stco"], "I"), start=1):
        count, which = runs.get(chunk, (count, which))
        offset = file_start + chunk_start
        for n in range(len(track.samples), len(track.samples) + count):
            times = start_s + ticks / scale, lengths[n] / scale, delays[n] / scale
            is_key = keys is None or n + 1 in keys
            track.samples.append(Sample(*times, offset, sizes[n], is_key, descriptions[which - 1]))
            ticks, offset = ticks + lengths[n], offset + sizes[n]
    return track


def _merged(parts: Sequence[tuple[float, Movie]], data_starts: Iterable[int]) -> list[Track]:
    merged: dict[tuple[bytes, int], Track] = {}
    for (start_s, movie), data_at in zip(parts, data_starts, strict=False):
        moved = data_at - movie.data.start
        for place, track in enumerate(movie.tracks):
            rank = sum(other.kind == track.kind for other in movie.tracks[:place])
            # In milliseconds, one frame can last through a gap of weeks.
            scale = _MS if track.kind == _VIDEO else track.timescale
            empty = Track(track.kind, scale, track.header, track.handler, track.media)
            merged.setdefault((track.kind, rank), empty).samples.extend(
                each._replace(at_s=each.at_s + start_s, offset=each.offset + moved)
                for each in track.samples
            )
    return [track for track in merged.values() if track.samples]


def _length_ms(track: Track) -> int:
    last = track.samples[-1]
    return max(0, round((last.at_s + last.lasts_s) * _MS))


def _trak(number: int, track: Track) -> bytes:
    samples, scale, length_ms = track.samples, track.timescale, _length_ms(track)
    times_s = [*(each.at_s for each in samples), samples[-1].at_s + samples[-1].lasts_s]
    ticks = list(accumulate((round(at * scale) for at in times_s), lambda a, b: max(a + 1, b)))
    late_ms = max(0, round(times_s[0] * _MS))
    edits = [(late_ms, -1, 1 << 16)] * bool(late_ms)
    edits.append((length_ms - late_ms, max(0, -ticks[0]), 1 << 16))
    header = track.header[:12] + struct.pack(">III", number, 0, length_ms) + track.header[24:]
    length = min(ticks[-1] - ticks[0], _LONGEST)
    no_language = 0x55C4
    media = (
        _box(b"mdhd", struct.pack(">12xIIH2x", scale, length, no_language)),
        _box(b"hdlr", track.handler),
        _box(b"minf", *(_box(*each) for each in track.media.items()), _stbl(track, ticks)),
    )
    edit_list = _box(b"edts", _table(b"elst", "IiI", edits))
    return _box(b"trak", _box(b"tkhd", header), edit_list, _box(b"mdia", *media))


def _stbl(track: Track, ticks: list[int]) -> bytes:
    """Each sample is a chunk of its own."""
    samples = track.samples
    descriptions = list(dict.fromkeys(each.description for each in samples))
    runs = _runs(descriptions.index(each.description) + 1 for each in samples)
    firsts = accumulate((count for count, _ in runs), initial=1)
    delays = _runs(round(each.shown_after_s * track.timescale) for each in samples)
    sizes = struct.pack(f">8xI{len(samples)}I", len(samples), *(each.size for each in samples))
    return _box(
        b"stbl",
        _box(b"stsd", struct.pack(">4xI", len(descriptions)), *descriptions),
        _table(b"stts", "II", _runs(min(b - a, _LONGEST) for a, b in pairwise(ticks))),
        _table(b"stss", "I", [(n,) for n, each in enumerate(samples, start=1) if each.is_key]),
        _table(b"ctts", "Ii", delays),
        _table(b"stsc", "III", [(at, 1, run[1]) for at, run in zip(firsts, runs, strict=False)]),
        _box(b"stsz", sizes),
        _table(b"stco", "I", [(each.offset,) for each in samples]),
    )


def _runs(values: Iterable[int]) -> list[tuple[int, int]]:
    return [(len(list(same)), value) for value, same in groupby(values)]


def _table(name: bytes, layout: str, rows: Sequence[tuple[int, ...]]) -> bytes:
    packed = (struct.pack(f">{layout}", *row) for row in rows)
    return _box(name, struct.pack(">4xI", len(rows)), *packed)


def _box(name: bytes, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return struct.pack(">I4s", 8 + len(body), name) + body
