"""Commands run in an empty folder, and the pages that they write."""

import json
from pathlib import Path

import pytest

from core.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def core():
    def core(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(arguments))
        return stop.value.code

    return core


@pytest.fixture
def save():
    def save(name, *rows):
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return name

    return save
