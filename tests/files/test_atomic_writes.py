"""A file is replaced whole, or not at all."""

import errno
import os

import pytest

from core.common.errors import InputError
from core.files.output import write_atomically


def test_missing_folders_are_made_and_no_draft_remains(tmp_path):
    write_atomically(tmp_path / "a" / "out.json", b"new")
    assert [(p.name, p.read_bytes()) for p in (tmp_path / "a").iterdir()] == [("out.json", b"new")]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.json").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(tmp_path / "out.json", b"new")
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("out.json", b"old")]
