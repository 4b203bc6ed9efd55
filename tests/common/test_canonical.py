from core.common.canonical import json_line


def test_keys_are_sorted():
    assert json_line({"b": 1, "a": {"d": 2, "c": 3}}) == b'{"a":{"c":3,"d":2},"b":1}\n'


def test_long_integers_and_lone_surrogates_can_be_written():
    expected = '{"id":[18446744073709551616,"a\ufffd"]}\n'
    assert json_line({"id": [2**64, "a\ud800"]}) == expected.encode()
