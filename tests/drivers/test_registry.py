import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from drivers import DriverError
from drivers.reading import CodecOptions
from drivers.registry import GROUP, make_codec, protocols

MANUAL = (Path(__file__).parents[2] / "docs/readers.md").read_text(encoding="utf-8")


def listing(name):
    return re.search(rf"```\w+\n(# {re.escape(name)}\n.*?)```", MANUAL, re.DOTALL)[1]


def install(site, project, module):
    """Lay a project out as an installer does, with no need of a package index."""
    name = project["name"]
    info = site / f"{name}-{project['version']}.dist-info"
    info.mkdir(parents=True)
    (site / f"{name}.py").write_text(module)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    points = "".join(f"{key} = {value}\n" for key, value in project["entry-points"][GROUP].items())
    (info / "entry_points.txt").write_text(f"[{GROUP}]\n{points}")


def test_the_manuals_driver_installs_and_reads_cards(tmp_path, pty):
    site = tmp_path / "site"
    install(site, tomllib.loads(listing("pyproject.toml"))["project"], listing("onebyte.py"))
    probe = [sys.executable, "-m", "croupier", "probe", pty.name, "--protocol=one-byte", "--json"]
    environment = {**os.environ, "PYTHONPATH": str(site)}
    with subprocess.Popen(probe, stdout=subprocess.PIPE, env=environment) as process:
        try:
            pty.send(bytes([0, 99, 51]))
            readings = [json.loads(process.stdout.readline()) for _ in range(4)]
            assert pty.receive(2) == bytes([0, 51])
        finally:
            process.terminate()
    assert [each.get("card", each["kind"]) for each in readings] == [
        "online",
        "AS",
        "corrupt",
        "KC",
    ]


def test_an_unknown_protocol_lists_the_known_ones():
    assert {"angel-eye", "beetek", "line", "ssi"} <= set(protocols())
    with pytest.raises(DriverError, match="no protocol 'lines': use angel-eye, beetek"):
        make_codec("lines", CodecOptions())


@pytest.mark.parametrize(
    ("name", "module", "complaint"),
    [
        ("unloadable", "raise ImportError('no vendor library')", "no vendor library"),
        ("unfinished", "Codec = repr", "lacks baud, opened"),
    ],
)
def test_a_broken_driver_is_named(tmp_path, monkeypatch, name, module, complaint):
    project = {"name": name, "version": "1.0", "entry-points": {GROUP: {name: f"{name}:Codec"}}}
    install(tmp_path, project, module)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(DriverError, match=complaint):
        make_codec(name, CodecOptions())
