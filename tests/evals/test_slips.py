"""A model's report counts the slips in its working, and its page marks them."""

import json

from core.evals import evaluate

RESPONSES = [
    r"<b>3 * 4 = 13</b> and 13 + 1 = 15, so \boxed{15}",
    r"We have \(3 \times 4 = 11\), but anyway \boxed{12}",
    r"3 * 4 = 12, so \boxed{12}",
    r"3 + 4 = 7, so \boxed{7}",
]


def test_slips_are_counted_by_verdict_and_marked(tmp_path):
    files = {
        "data": [{"id": n, "problem": "What is 3 times 4?", "answer": "12"} for n in range(4)],
        "responses": [{"id": n, "response": text} for n, text in enumerate(RESPONSES)],
    }
    for name, rows in files.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    paths = {name: tmp_path / f"{name}.jsonl" for name in files}
    report = evaluate("math_answers/v1", **paths, out=tmp_path / "run")
    names = "slips_in_wrong", "wrong_with_slips", "slips_in_correct", "correct_with_slips"
    assert [report["metrics"][name] for name in names] == [2, 1, 1, 1]
    assert [row.get("slips") for row in report["per_case"]] == [2, 1, None, None]
    page = (tmp_path / "run/report.html").read_text("utf-8")
    assert '&lt;b&gt;<mark class="slip">3 * 4 = 13</mark>&lt;/b&gt;' in page
    assert '<mark class="slip"><span class="math"><math' in page
    assert "13 + 1 = 15 (it comes to 14)" in page
