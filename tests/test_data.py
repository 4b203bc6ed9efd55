"""Tables that are stored beside their sources."""

import pytest

from core.data import Derived
from scripts.derive import tables


@pytest.mark.parametrize("table", tables(), ids=lambda table: table.path.parent.name)
def test_each_stored_table_is_what_its_source_gives(table):
    assert table.stored() == table.derive(), "run `make reports`"


def test_a_stored_table_serves_only_its_own_source(tmp_path):
    path = tmp_path / "table.json"
    Derived(path, "old", lambda: [["stored", 1]]).store()
    assert Derived(path, "old", lambda: [["fresh", 2]]).rows() == [["stored", 1]]
    assert Derived(path, "new", lambda: [["fresh", 2]]).rows() == [["fresh", 2]]


@pytest.mark.parametrize("content", [None, b"", b"[]", b'["cut off", [1'])
def test_a_missing_or_damaged_table_is_worked_out_again(tmp_path, content):
    path = tmp_path / "table.json"
    if content is not None:
        path.write_bytes(content)
    assert Derived(path, "source", lambda: [["fresh"]]).rows() == [["fresh"]]
