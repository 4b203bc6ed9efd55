"""Fuzzes ChainMath. An input is a prompt; or else a response and a key, parted by a NUL byte."""

import json
from fractions import Fraction

import harness

with harness.instrumented():
    from core.chainmath.key import json_number, sheet_bytes
    from core.chainmath.scoring import score_chain
    from core.chainmath.solving import solve_chain
    from core.common.canonical import json_line
    from core.common.errors import Code, InputError
    from core.files.exact_json import parse_json

from core.chainmath.generator import generate_chainmath
from core.common import limits
from core.common.data import data_folder

_SCORED = b"{"  # how the key of an input begins


def check(data: bytes) -> None:
    response, mark, key = data.rpartition(b"\0" + _SCORED)
    if mark:
        check_score(harness.text_of(response), harness.text_of(_SCORED + key))
    else:
        check_solution(harness.text_of(data))


def check_solution(prompt: str) -> None:
    """The verifier agrees with the solver, and the answers survive being written and scored."""
    solution = solve_chain(prompt)
    for number, refusal in solution.refused:
        assert refusal.code is not Code.VERIFICATION_FAILED, (number, refusal)
        assert number not in solution.answers
        json_line(refusal.to_json())
    if answers := sorted(solution.answers.items()):
        sheet = sheet_bytes({"answers": [{"id": n, "answer": json_number(v)} for n, v in answers]})
        written = {entry["id"]: Fraction(entry["answer"]) for entry in _answers(sheet)}
        assert written == solution.answers
        key = {"answers": [entry | {"difficulty": 1} for entry in _answers(sheet)]}
        if all(len(str(value)) < limits.CHAIN_ANSWER_DIGITS for _, value in answers):
            assert score_chain(sheet.decode(), key)["final_score"] == 100


def check_score(response: str, key: str) -> None:
    """Only a bad key raises, and each question is either right or one error."""
    try:
        stored = parse_json(key)
    except ValueError:
        return
    try:
        report = score_chain(response, stored)
    except InputError as error:
        assert "key" in str(error)
        return
    assert 0 <= report["final_score"] <= report["weighted_correctness"] <= 100
    assert report["correct"] + len(report["errors"]) == report["questions"]
    json_line(report)


def _answers(sheet: bytes) -> list[dict[str, object]]:
    return list(parse_json(sheet.decode())["answers"])


def examples() -> list[str]:
    """Short inputs run many times a second, so each prompt is one question and what it cites."""
    found = []
    for seed in range(2):
        entries = json.loads(generate_chainmath(seed).key_text)["answers"]
        for entry in entries:
            cited = [f"{n}. Take 12." for n in entry["depends_on"]]
            found.append("\n".join([*cited, f"{entry['id']}. {entry['question']}"]))
    key = {
        "answers": [
            {"id": 1, "answer": 12, "difficulty": 1, "chain": 1, "question": "Take 12."},
            {"id": 2, "answer": 6, "difficulty": 2, "depends_on": [1], "question": "Halve it."},
            {"id": 3, "answer": 1.5, "difficulty": 5, "depth": 1, "features": ["decimal"]},
        ]
    }
    for response in (
        '{"answers": [{"id": 1, "answer": 13}, {"id": 2, "answer": "13/2"}]}',
        '<think>[]</think>So: ```json\n[{\'id\': 2, answer: 6,}, {"id": 1, "answer": 1e1}',
    ):
        found += [f"{response}\0{json.dumps(key)}"] * 20
    return found


def words() -> set[str]:
    sources = (path.read_text("utf-8") for path in (data_folder("grammar") / "chain").iterdir())
    literals = {word for source in sources for word in source.split('"')[1::2] if len(word) < 30}
    numbers = ("hundred", "thousand", "million", "mil", "cent", "hundert", "mila", "1e999", "1/0")
    return {f" {word}" for word in (*literals, *numbers, "9" * 60)} | {"\n2. ", "\n3. "}


if __name__ == "__main__":
    harness.run(check, examples(), words=sorted(words()), longest=1_024)
