"""`scripts/install-mediamtx --release`, against a folder that is laid out as the releases are."""

import hashlib
import re
import tarfile

import pytest

from tests.deploy.support import ROOT, run

SCRIPT = ROOT / "scripts/install-mediamtx"
VERSION = re.search(r"VERSION=(\S+)", SCRIPT.read_text())[1]


@pytest.fixture
def release(tmp_path):
    (release := tmp_path / f"v{VERSION}").mkdir()
    (program := tmp_path / "mediamtx").write_text("the program")
    with (release / "checksums.sha256").open("w") as sums:
        for machine in ("amd64", "arm64"):
            path = release / f"mediamtx_v{VERSION}_linux_{machine}.tar.gz"
            with tarfile.open(path, "w:gz") as archive:
                archive.add(program, program.name)
            print(f"{hashlib.sha256(path.read_bytes()).hexdigest()} *{path.name}", file=sums)
    return release


def download(tmp_path):
    return run(SCRIPT, "--release", tmp_path / "bin", env={"MEDIAMTX_RELEASES": tmp_path.as_uri()})


def test_the_program_is_unpacked(tmp_path, release):
    assert download(tmp_path).returncode == 0
    assert (tmp_path / "bin/mediamtx").read_text() == "the program"


@pytest.mark.parametrize("spoilt", ["*.tar.gz", "checksums.sha256"])
def test_nothing_is_installed_unless_its_checksum_matches(tmp_path, release, spoilt):
    for path in release.glob(spoilt):
        path.write_bytes(b"")
    assert "does not match its checksum" in download(tmp_path).stderr
    assert not (tmp_path / "bin").exists()
