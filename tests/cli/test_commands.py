"""Each command's output and exit status."""

import json
import tomllib
from pathlib import Path

import pytest

from core.cli.options import DEFAULT_GRAMMAR
from core.engine.parse.grammar import DEFAULT

SOLVED = "Ann has 9 pears. Ann has 4 pens. Ann eats 2 pears. How many pears does Ann have?"
REFUSED = "Ann possesses 5 pears. How many pears does Ann have?"
EXTENSION = "```grammar\nformat: 1\nextends: v1\n```\n"


@pytest.fixture
def core(cli):
    return cli


def save_rows(*rows):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    Path("rows.jsonl").write_text("\n".join(lines), "utf-8")
    return "rows.jsonl"


def save_grammar(text):
    Path("mine").mkdir()
    Path("mine/grammar.md").write_text(EXTENSION + text, "utf-8")
    return "mine"


def test_the_default_grammar_is_the_engines():
    assert DEFAULT_GRAMMAR == DEFAULT


def test_an_answer_shows_its_steps_reading_and_unused_numbers(core):
    status, out, err = core("solve", SOLVED, "--grammar", "v1")
    assert (status, err) == (0, "")
    assert out.startswith("Answer: 7 pears\n\nSteps\n  1. ")
    assert "9 pears − 2 pears = 7 pears" in out
    assert '"Ann eats 2 pears" → Ann eats 2 pears' in out
    assert out.endswith("Unused numbers\n  4\n")


@pytest.mark.parametrize("before", ["", "Bo has 1 pen.\n" * 30, "Bo has 1 pen.\t"])
def test_a_refusal_underlines_the_words_at_fault(core, before):
    status, out, _ = core("solve", before + REFUSED, "--grammar", "v1")
    heading, line, carets, hint = out.splitlines()
    assert status == 1
    assert heading.startswith("Refused (unknown_word): ")
    assert line[carets.index("^") : len(carets)] == "possesses"
    assert hint.startswith("  hint: ")


def test_an_ambiguous_refusal_shows_the_rivals(core):
    text = "Pia has 9 feet of rope. Pia has 6 feet of wire. Pia uses 5 feet."
    out = core("solve", f"{text} How many feet of rope does Pia have?", "--grammar", "v1").out
    assert "could mean: rope, giving 4\n  could mean: wire, giving 9" in out


def test_text_is_never_markup_or_an_escape(core):
    out = core("solve", "Ann has [/bold] :smile: \x1b[2J \udcff pears.", "--grammar", "v1").out
    assert "Ann has [/bold] :smile: \ufffd[2J \ufffd pears." in out
    rows = save_rows({"id": "[red]\x1b]0;x\x07\n", "problem": SOLVED})
    assert core("solve", "--file", rows).out == "[red]\ufffd]0;x\ufffd : 7 pears\n"


def test_json(core):
    solved = json.loads(core("solve", SOLVED, "--json").out)
    assert (solved["status"], solved["answer"], solved["unit"]) == ("solved", "7", "pears")
    status, out, _ = core("solve", REFUSED, "--json", "--grammar", "v1")
    assert (status, json.loads(out)["refusal"]["span"]) == (1, [4, 13])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve"], "either"),
        (["solve", SOLVED, "--file", "x"], "either"),
        (["solve", "--file", "x", "--proof", "y"], "cannot go with --file"),
        (["solve", "--file", "absent.jsonl"], "cannot read absent.jsonl"),
        (["solve", "--file", "x", "--jobs", "0"], "--jobs"),
        (["solve", SOLVED, "--grammar", "v9"], "v9 is not a grammar"),
        (["solve", SOLVED, "--proof", "."], "cannot write"),
        (["verify", "absent.json"], "cannot read absent.json"),
        (["grammar", "test", "absent"], "absent is not a grammar"),
        (["grammar", "coverage", "absent.jsonl"], "cannot read absent.jsonl"),
    ],
)
def test_a_wrong_call_is_explained(core, arguments, message):
    status, out, err = core(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_file_of_refusals_was_still_read(core):
    status, _, err = core("solve", "--file", save_rows({"problem": REFUSED}), "--grammar", "v1")
    assert (status, err) == (0, "0 solved, 1 refused, 0 unreadable\n")


def test_every_row_comes_out_in_order(core):
    rows = save_rows({"id": 2**70, "problem": SOLVED}, "{", {"id": "\ud800", "problem": REFUSED})
    status, out, err = core("solve", "--file", rows, "--json", "--grammar", "v1")
    found = [(row["id"], row["status"]) for row in map(json.loads, out.splitlines())]
    assert found == [(2**70, "solved"), (2, "error"), ("\ufffd", "refused")]
    assert status == 2
    assert "rows.jsonl:2: not valid JSON" in err


def test_a_proof_holds_until_it_is_changed(core):
    assert core("solve", SOLVED, "--proof", "proof.json").status == 0
    assert core("verify", "proof.json").status == 0
    proof = json.loads(Path("proof.json").read_bytes())
    assert json.loads(core("solve", SOLVED, "--proof", "-").out) == proof
    Path("proof.json").write_text(json.dumps(proof), "utf-16")
    assert core("verify", "proof.json", "--encoding", "utf-16").status == 0
    Path("proof.json").write_text(json.dumps(proof | {"answer": "8"}))
    status, out, _ = core("verify", "proof.json")
    assert status == 1
    assert out.startswith("The proof does not hold: ")


@pytest.mark.parametrize(
    "content", ["", "{", "[]", '{"format": "core-proof", "schema_version": 1}']
)
def test_what_is_not_a_proof_is_unreadable(core, content):
    Path("proof.json").write_text(content)
    status, _, err = core("verify", "proof.json")
    assert status == 2
    assert err.startswith("error: proof.json: ")


def test_a_refusal_writes_no_proof(core):
    assert core("solve", REFUSED, "--grammar", "v1", "--proof", "proof.json").status == 1
    assert not Path("proof.json").exists()


def test_a_failing_example_is_shown_with_its_line(core):
    folder = save_grammar(f"```examples\n{SOLVED} => 8 pears\n```\n")
    status, out, _ = core("grammar", "test", folder)
    assert status == 1
    assert f"grammar.md:6: {SOLVED}\n  expected: 8 pears\n  found:    7 pears\n" in out
    assert out.endswith(" passed, 1 failed\n")


def test_an_extension_may_accept_what_its_base_refuses(core):
    rule = 'sentence: person "possesses" amount => Fact(subject=person, thing=amount)'
    folder = save_grammar(f"```lark\n{rule}\n```\n")
    assert core("solve", REFUSED, "--grammar", folder).out.startswith("Answer: 5 pears")
    assert core("grammar", "test", folder).status == 0


def test_a_faulty_grammar_is_reported_with_its_line(core):
    status, _, err = core("grammar", "test", save_grammar("```lark\nsentence: nothing\n```\n"))
    assert status == 2
    assert "grammar.md:6: " in err


def test_trace_goes_on_past_a_refused_sentence(core):
    status, out, _ = core("grammar", "trace", "Bo possesses. Ann has 5 pears.", "--grammar", "v1")
    assert status == 1
    assert "Refused (unknown_word)" in out
    assert '  sentence: holder amount  ← "Ann has 5 pears"' in out
    assert 'Fact(subject=Phrase(name="Ann"), verb="have", thing=Phrase(noun="pear"' in out


def test_trace_shows_the_forms_and_the_verdicts_of_each_total(core):
    text = "Ann has 5 pears. Ann has 4 pens. Ann eats 2 pears. How many pears does Ann have?"
    status, out, _ = core("grammar", "trace", text, "--grammar", "v1")
    forms, totals = out.partition("\nForms\n")[2].split("\nTotals\n")
    assert status == 0
    assert "e0 = have(what=pear, holder=Ann, at=0); e0[count] == 5 pears" in forms
    assert "asks for e3[count] in pears" in forms
    assert "held(e0) in (fits), held(e1) apart (slot), loss(e2) in (fits)" in totals


def test_coverage_counts_and_ranks(core):
    rows = save_rows(
        {"problem": SOLVED, "answer": 7},
        {"problem": SOLVED, "answer": 8},
        {"problem": SOLVED},
        {"problem": "Ann has 5 pears and 2 pens."},
        {"problem": REFUSED},
        {"problem": REFUSED.replace("5", "6")},
    )
    status, out, _ = core("grammar", "coverage", rows, "--grammar", "v1", "--json")
    found = json.loads(out)
    assert status == 0
    counts = [found["counts"][name] for name in ("answered", "correct", "wrong", "refused")]
    assert counts == [3, 1, 1, 3]
    assert found["wrong"] == [{"id": 2, "answer": "7", "label": "8"}]
    assert [entry["text"] for entry in found["codes"]] == ["unknown_word", "out_of_grammar"]
    assert found["unknown_words"] == [{"text": "possesses", "count": 2, "first_id": 5}]
    assert found["unparsed_shapes"] == [{"text": "NUMBER NOUN [and]", "count": 1, "first_id": 4}]
    assert "Wrong answers\n  2: 7, not 8" in core("grammar", "coverage", rows).out


@pytest.mark.parametrize("text", ["-5 pears", "- Ann has 5 pears.", "-- so, 5 pears", "-h is 5"])
@pytest.mark.parametrize("command", ["solve", "check --answer -5", "grammar trace"])
def test_a_text_may_start_with_a_minus_sign(core, command, text):
    status, out, err = core(*command.split(), text, "--grammar", "v1")
    assert (status, err) == (1, "")
    assert f"| {text}\n" in out


@pytest.mark.parametrize(
    "call", ["solve --jsn", "solve -h", "diff -x --jsn=1", "check --jsn -5 --answer 1"]
)
def test_a_mistyped_option_is_no_text(core, call):
    status, out, err = core(*call.split())
    assert (status, out) == (2, "")
    assert "--help" in err


def test_a_files_name_given_as_the_text_gets_a_hint(core):
    status, _, err = core("solve", save_rows({"problem": SOLVED}), "--grammar", "v1")
    assert status == 1
    assert "use --file" in err


def test_a_monstrous_id_spoils_its_row_and_is_not_repeated(core):
    rows = save_rows(*({"id": "x" * size, "problem": SOLVED} for size in (501, 500)))
    status, out, _ = core("solve", "--file", rows, "--grammar", "v1")
    assert status == 2
    assert out.splitlines() == [
        "1: unreadable (line 1): the field 'id' is longer than 500 characters",
        f"{'x' * 500}: 7 pears",
    ]


def test_the_version_is_the_projects(core):
    settings = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert core("--version") == (0, f"core-math {settings['project']['version']}\n", "")
