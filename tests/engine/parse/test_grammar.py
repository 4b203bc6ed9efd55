"""Users' own grammar folders."""

import pytest

import core

HEADER = "```grammar\nformat: 1\nextends: v1\n```\n"  # four lines


def test_a_folder_adds_a_verb_a_noun_and_a_template(tmp_path):
    (tmp_path / "grammar.md").write_text(
        f"{HEADER}```verbs get\ncollect\n```\n```nouns\ngizmo\n```\n```lark\n"
        'sentence: person "owns" amount => Fact(subject=person, verb="have", thing=amount)\n```\n'
    )
    text = "Ann owns 3 gizmos. Ann collects 4 gizmos. How many gizmos does Ann have?"
    assert core.solve(text, tmp_path).value == 7
    assert core.solve(text, "v1").status == "refused"


@pytest.mark.parametrize(
    ("kind", "entry", "message"),
    [
        ("lark", "not a rule", "write a rule as"),
        ("lark", "sentence: person nowhere", "'nowhere' is not defined"),
        ("lark", "sentence: person NOWHERE", "no word is a NOWHERE"),
        ("lark", "sentence: person amount+", "use recursion"),
        ("lark", "sentence: person (amount", "misplaced"),
        ("lark", "sentence: ? person", "misplaced"),
        ("lark", "sentence: [person]", "at least one word"),
        ("lark", "sentence: person => Fact(subject=nobody)", "'nobody' is not a part"),
        ("lark", "sentence: person => Fact(colour=person)", "no field 'colour'"),
        ("lark", "sentence: person => Fact(", "cannot read the meaning"),
        ("lark", "sentence: person => person.name", "not allowed"),
        ("grammar", "format: 2", "format 1"),
        ("grammar", "extends: nowhere", "no grammar 'nowhere'"),
        ("grammar", "extends: .", "extends itself"),
        ("grammar", "colour: red", "unknown setting"),
    ],
)
def test_a_faulty_entry_is_reported_with_its_file_and_line(tmp_path, kind, entry, message):
    after = '```lark\nwhen: "today"\n```\n'  # so that blaming the last rule is not enough
    (tmp_path / "grammar.md").write_text(f"{HEADER}```{kind}\n{entry}\n```\n{after}")
    with pytest.raises(core.InputError, match=rf"grammar\.md:6: .*{message}"):
        core.solve("", tmp_path)


@pytest.mark.parametrize("page", ["```lark\n", "```larks\n```\n", "```verbs nowhere\nzap\n```\n"])
def test_a_faulty_block_is_reported_with_its_page(tmp_path, page):
    (tmp_path / "grammar.md").write_text(HEADER)
    (tmp_path / "more.md").write_text(page)
    with pytest.raises(core.InputError, match=r"more\.md:[12]: "):
        core.solve("", tmp_path)


@pytest.mark.parametrize("content", [None, b"", b"\xff\xfe\xfa", b"```grammar\nformat: 1\n```\n"])
def test_a_folder_without_rules_is_an_input_error(tmp_path, content):
    if content is not None:
        (tmp_path / "grammar.md").write_bytes(content)
    with pytest.raises(core.InputError):
        core.solve("", tmp_path)
