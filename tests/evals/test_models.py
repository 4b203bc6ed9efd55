"""Asking a model, through a server that misbehaves."""

import asyncio
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import formatdate
from pathlib import Path

import pytest

from core import InputError
from core.evals import Model, evaluate
from core.evals.models.wire import retry_after

ROOT = Path(__file__).parents[2]
LANE = "competition_math/v1"
KEY = "sk-test-0123456789abcdef"
JOURNAL = Path("out/responses.jsonl")


def doubling(count):
    return [
        {"idx": n, "problem": f"Double {n}.", "level": "Level 1", "solution": f"\\boxed{{{2 * n}}}"}
        for n in range(count)
    ]


def number(request):
    return int(re.search(r"Double (\d+)", request.prompt)[1])


def stored():
    return [json.loads(line) for line in JOURNAL.read_bytes().splitlines()]


@pytest.fixture
def right(server):
    return lambda request: server.says(f"It is \\boxed{{{2 * number(request)}}}.")


@pytest.fixture
def arguments(server, right, write_rows):
    server.behave = right
    data = write_rows("data.jsonl", doubling(60))
    return [LANE, "--data", str(data), "--model", "m", "--api-url", server.url, "--api-key", KEY]


@pytest.fixture
def ask(run, arguments):
    return lambda count, *more: run(*arguments, "--limit", count, *more)


def test_only_the_settings_given_are_sent(ask, server):
    ask(1)
    assert server.requests[0].body.keys() == {"model", "messages"}
    JOURNAL.unlink()
    settings = ("--temperature", 0, "--top-p", 0.9, "--max-tokens", 7)
    _, report = ask(1, *settings, "--extra-body", '{"top_k": 20}')
    expected = {"temperature": 0, "top_p": 0.9, "max_tokens": 7, "top_k": 20}
    request = server.requests[1]
    assert request.body == {"model": "m", "messages": request.body["messages"], **expected}
    assert (request.path, request.key) == ("/v1/chat/completions", KEY)
    assert report["answered_by"]["settings"] == expected


def test_the_address_and_key_may_come_from_the_environment(run, arguments, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/chat/completions?api-version=1")
    assert run(*arguments[:5], "--limit", 1)[0] == 0
    assert (server.requests[0].path, server.requests[0].key) == (
        "/v1/chat/completions?api-version=1",
        KEY,
    )


def test_each_kind_of_reply_is_counted_apart_and_regrades_to_the_same_bytes(ask, run, server):
    usage = {"prompt_tokens": 9, "completion_tokens": 5}
    thinking = usage | {"completion_tokens_details": {"reasoning_tokens": 4}}
    replies = [
        (server.says("\\boxed{0}", usage=usage), "correct"),
        (server.says("\\boxed{3} \ud800", usage={"prompt_tokens": None}), "wrong"),
        (server.says(None, reasoning_content="\\boxed{4}", usage=thinking), "no_answer"),
        (server.says(None, "length", reasoning="\\boxed{6}"), "truncated"),
        (server.says("The answer is 8", "length"), "truncated"),
        (server.says("So $\\boxed{10}$.", "length"), "correct"),
        (server.says("\\boxed{11}. But wait", "length"), "truncated"),
        (server.says([{"type": "thinking"}, {"type": "text", "text": "\\boxed{14}"}]), "correct"),
        (server.says("\\boxed{16 +* (}"), "unreadable"),
        (server.fails(400, "the prompt is too long"), "failed"),
    ]
    server.behave = lambda request: replies[number(request)][0]
    status, report = ask(10, "--temperature", 0.7, "--shots", 2)
    assert [row["verdict"] for row in report["per_case"]] == [verdict for _, verdict in replies]
    counts = [report["metrics"][name] for name in ("correct", "wrong", "truncated", "failed")]
    assert (status, counts, len(server.requests)) == (1, [3, 1, 3, 1], 10)
    assert report["usage"] == {"prompt_tokens": 18, "completion_tokens": 10, "reasoning_tokens": 4}
    reasoning = {row["id"]: row["reasoning"] for row in stored() if "reasoning" in row}
    assert reasoning == {2: "\\boxed{4}", 3: "\\boxed{6}"}
    run(
        LANE,
        "--data",
        "data.jsonl",
        "--limit",
        10,
        "--responses",
        JOURNAL,
        "--jobs",
        2,
        out="again",
    )
    assert Path("again/report.json").read_bytes() == Path("out/report.json").read_bytes()


SETBACKS = {
    "429": (429, {"error": {"message": "slow down"}}, {}),
    "500": (500, b"<html>oops</html>", {"Content-Type": "text/html"}),
    "cut-off JSON": (200, b'{"choices": [{"mess', {}),
    "cut-off body": (200, b'{"choices": [{"mess', {"Content-Length": 999}),
    "a damaged body": (200, b"not gzip", {"Content-Encoding": "gzip"}),
    "no choices": (200, {"choices": []}, {}),
    "an error with status 200": (200, {"error": {"message": "overloaded"}}, {}),
    "aborted": (200, {"choices": [{"message": {"content": "1"}, "finish_reason": "abort"}]}, {}),
    "a dropped connection": None,
}


@pytest.mark.parametrize("setback", SETBACKS)
def test_a_setback_is_retried_and_is_never_a_wrong_answer(ask, server, right, setback):
    def behave(request):
        tries = sum(number(earlier) == number(request) for earlier in server.requests)
        return right(request) if number(request) == 0 and tries == 3 else SETBACKS[setback]

    server.behave = behave
    status, report = ask(2, "--retries", 2)
    assert [row["verdict"] for row in report["per_case"]] == ["correct", "failed"]
    assert (status, len(server.requests)) == (1, 6)


def test_a_hang_is_given_up_and_asked_again_by_the_next_run(ask, server, right):
    server.behave = lambda _request: server.hang()
    _, report = ask(1, "--timeout", 0.05, "--retries", 1)
    assert report["per_case"][0]["reason"] == "no reply within 0.05 seconds"
    server.behave = right
    assert ask(1)[0] == 0
    assert [row["response"] for row in stored()] == ["It is \\boxed{0}."]


def test_retry_after_is_honoured(ask, server, right):
    busy = server.fails(429, headers={"Retry-After": "0.3"})
    server.behave = lambda request: right(request) if server.requests[1:] else busy
    assert ask(1)[0] == 0
    assert server.requests[1].at - server.requests[0].at >= 0.3


def test_retry_after_may_be_a_date_or_nonsense(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1000)
    given = ["7", formatdate(1030, usegmt=True), formatdate(5, usegmt=True), "soon", "nan", "-1"]
    assert [retry_after({"retry-after": text}) for text in given] == [7, 30, 0, 0, 0, 0]


def test_a_model_that_needs_max_completion_tokens_gets_it(ask, server, right):
    refusal = server.fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
    server.behave = lambda request: refusal if "max_tokens" in request.body else right(request)
    assert ask(3, "--max-tokens", 9, "--concurrency", 1, "--retries", 0)[0] == 0
    assert [r.body.get("max_completion_tokens") for r in server.requests] == [None, 9, 9, 9]


def test_concurrency_is_reached_and_never_passed(ask, server, right):
    together, written = threading.Barrier(3, timeout=30), []

    def behave(request):
        # A request is under way from its arrival until its reply is on disk.
        arrived = len(server.requests)
        written.append(arrived - JOURNAL.read_bytes().count(b"\n") if JOURNAL.exists() else arrived)
        together.wait()
        return right(request)

    server.behave = behave
    assert ask(12, "--concurrency", 3, "--retries", 0)[0] == 0
    assert max(written) == 3


@pytest.mark.parametrize(
    ("status", "more", "message"),
    [
        (401, {}, "refused the API key"),
        (403, {"message": "Invalid api_key"}, "refused the API key"),
        (400, {"message": "API key not valid"}, "refused the API key"),
        (404, {}, "no such model"),
        (429, {"code": "insufficient_quota"}, "no credit"),
        (429, {"headers": {"Retry-After": 86400}}, "a wait of 86400 seconds"),
    ],
)
def test_a_fault_that_every_request_would_meet_stops_the_run(
    ask, server, capsys, status, more, message
):
    server.behave = lambda r: server.hang() if number(r) else server.fails(status, **more)
    assert ask(60, "--concurrency", 4) == (2, None)
    assert message in capsys.readouterr().err
    assert len(server.requests) <= 4


def test_an_absent_server_stops_the_run(ask, closed_port, capsys):
    assert ask(60, "--api-url", f"http://127.0.0.1:{closed_port}/v1") == (2, None)
    assert f"cannot reach http://127.0.0.1:{closed_port}/v1" in capsys.readouterr().err


def test_endless_failures_end_the_asking_and_go_last_next_time(ask, server, right):
    server.behave = lambda request: right(request) if number(request) >= 45 else server.fails(400)
    _, report = ask(60, "--concurrency", 1)
    assert (report["metrics"]["failed"], report["metrics"]["missing"]) == (40, 20)
    assert ask(60, "--concurrency", 1)[1]["metrics"]["correct"] == 15


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_an_echoed_key_reaches_no_file_and_no_output(ask, server, capsys, status):
    echo = (
        server.says(KEY, reasoning=KEY) if status == 200 else server.fails(status, "x" * 280 + KEY)
    )
    server.behave = lambda _request: echo
    ask(1, "--retries", 0, "--extra-body", json.dumps({"user": [KEY]}))
    written = "".join([*capsys.readouterr(), *(path.read_text() for path in Path("out").iterdir())])
    assert "[key]" in written
    assert KEY[:7] not in written + repr(Model("m", server.url, KEY))


def test_a_stand_in_key_does_not_spoil_an_answer(ask):
    assert ask(2, "--api-key", "2")[1]["metrics"]["correct"] == 2


def drained(screen):
    """Read a terminal until its last writer has gone. Left unread, it would block them."""
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
        while more := stream.read(4096):
            shown += more
    return shown


def test_a_stopped_or_killed_run_resumes_without_asking_again(run, arguments, server, right):
    stuck = threading.Semaphore(0)

    def behave(request):
        if number(request) < 7:
            return right(request)
        stuck.release()
        return server.hang()

    server.behave, arguments = behave, [*arguments, "--limit", "12", "--concurrency", "2"]
    screen, device = pty.openpty()
    with (
        ThreadPoolExecutor(1) as reader,
        subprocess.Popen(
            [sys.executable, "-m", "core.evals.run", *arguments, "--out", "out"],
            env=os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm"},
            stderr=device,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        os.close(device)
        shown = reader.submit(drained, screen)
        try:
            assert stuck.acquire(timeout=120) and stuck.acquire(timeout=120)
            shutil.copytree("out", "killed")  # what SIGKILL would leave
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert b"/12" in shown.result() and b"Traceback" not in shown.result()
    with Path("killed/responses.jsonl").open("ab") as journal:
        journal.write('{"id":7,"response":"é'.encode()[:-1])
    server.behave = right
    run(*arguments, out="whole")
    for folder in ("out", "killed"):
        server.requests = []
        assert run(*arguments, out=folder)[1]["metrics"]["correct"] == 12
        assert sorted(map(number, server.requests)) == [7, 8, 9, 10, 11]
        assert Path(folder, "report.json").read_bytes() == Path("whole/report.json").read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--model", "other"], 'model "m", not "other"'),
        (["--temperature", 1], "temperature unset, not 1.0"),
        (["--extra-body", '{"a": {"b": 1}}'], "a unset"),
        (["--shots", 0], "shots 4, not 0"),
        (["--data", "other.jsonl"], "another prompt for the id 0"),
    ],
)
def test_responses_made_otherwise_are_never_mixed_in(
    ask, server, write_rows, capsys, change, message
):
    write_rows("other.jsonl", [doubling(1)[0] | {"problem": "Double 0. Twice."}])
    ask(1)
    before = JOURNAL.read_bytes()
    assert ask(2, *change) == (2, None)
    assert message in capsys.readouterr().err
    assert (JOURNAL.read_bytes(), len(server.requests)) == (before, 1)


def test_a_run_can_grow_or_change_what_decides_no_response(ask, server):
    ask(2, "--temperature", 0.1)
    JOURNAL.write_bytes(JOURNAL.read_bytes().rstrip())
    more = ("--temperature", 0.1, "--api-key", "another-key", "--concurrency", 1, "--timeout", 99)
    assert (ask(3, *more)[0], ask(1, *more)[0], len(server.requests)) == (0, 0, 3)


@pytest.mark.parametrize("content", ['{"id": 0, "response": "mine"}\n{"id": 1, "re', "notes"])
def test_a_file_that_is_not_ours_is_left_alone(ask, content):
    JOURNAL.parent.mkdir()
    JOURNAL.write_text(content)
    assert (ask(1), JOURNAL.read_text()) == ((2, None), content)


def test_two_runs_cannot_share_a_folder_but_a_killed_one_frees_it(ask, capsys):
    script = """
from pathlib import Path
from core.evals.folder import sole_writer
with sole_writer(Path("out")):
    input("held\\n")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        assert ask(1) == (2, None)
        holder.kill()
    assert "another run is writing" in capsys.readouterr().err
    assert ask(1)[0] == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--api-url", ""], "--api-url"),
        (["--api-url", "127.0.0.1:1/v1"], "--api-url"),
        (["--api-url", "http://me:secret@127.0.0.1:1"], "no user or password"),
        (["--api-url", "http://127.0.0.1:1/\x7f"], "--api-url"),
        (["--api-key", "a\nb"], "line break"),
        (["--extra-body", "{top_k: 1}"], "not valid JSON"),
        (["--extra-body", "[]"], "JSON object"),
        (["--extra-body", '{"stream": true}'], "cannot hold 'stream'"),
        (["--concurrency", 0], "at least 1"),
        (["--top-p", "nan"], "cannot be sent"),
        (["--responses", "data.jsonl"], "not both"),
    ],
)
def test_a_wrong_call_is_explained_before_any_request(ask, server, capsys, change, message):
    assert (ask(1, *change), server.requests) == ((2, None), [])
    assert message in capsys.readouterr().err


def test_a_forgotten_model_does_not_quietly_run_the_engine(run, arguments, capsys):
    assert run(*arguments[:3], *arguments[5:]) == (2, None)
    assert "need --model" in capsys.readouterr().err


def test_the_missing_extra_is_named(ask, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "core.evals.models.client")
    monkeypatch.setitem(sys.modules, "openai", None)
    assert ask(1) == (2, None)
    assert "pip install '.[models]'" in capsys.readouterr().err


def test_python_gives_the_same_report_even_inside_an_event_loop(ask, server):
    async def notebook():
        return evaluate(LANE, data="data.jsonl", limit=3, model=Model("m", server.url), out="py")

    assert asyncio.run(notebook()) == ask(3)[1]
    assert Path("py/report.json").read_bytes() == Path("out/report.json").read_bytes()
    with pytest.raises(InputError, match="cannot be mixed"):
        evaluate(LANE, data="data.jsonl", model=Model("other", server.url), out="py")


def test_someones_own_responses_file_is_replaced_only_by_force(ask, capsys):
    JOURNAL.parent.mkdir()
    JOURNAL.write_text('{"note": "mine"}')  # with no line feed, as a torn line has none
    assert (ask(1)[0], JOURNAL.read_text()) == (2, '{"note": "mine"}')
    assert "--force" in capsys.readouterr().err
    assert ask(1, "--force")[1]["metrics"]["correct"] == 1


def test_force_keeps_the_responses_of_the_same_run(ask, server):
    ask(2)
    server.requests.clear()
    assert (ask(2, "--force")[0], server.requests) == (0, [])


@pytest.mark.parametrize(
    "reason", ["content_filter", "aborted", "insufficient_system_resource", "new"]
)
def test_a_reply_that_the_server_broke_off_is_failed_and_asked_again(
    ask, run, server, right, reason
):
    server.behave = lambda _request: server.says("\\boxed{0}", reason)
    (row,) = ask(1, "--retries", 1)[1]["per_case"]
    assert (row["verdict"], reason in row["reason"], len(server.requests)) == ("failed", True, 2)
    # The first release stored such a reply with no error.
    JOURNAL.write_text(json.dumps({k: v for k, v in stored()[0].items() if k != "error"}))
    again = run(LANE, "--data", "data.jsonl", "--limit", 1, "--responses", JOURNAL, out="again")
    assert again[1]["metrics"]["failed"] == 1
    server.behave = right
    assert (ask(1)[1]["metrics"]["correct"], len(server.requests)) == (1, 3)


@pytest.mark.parametrize(
    ("text", "reason", "verdict"),
    [
        ("The answer is 0", "model_length", "truncated"),
        ("Maybe \\boxed{0}. Wait, that is not right", "length", "truncated"),
        ("It is \\boxed{0}. Let me check", "MAX_TOKENS", "truncated"),
        ("It is \\boxed{0}", "end_turn", "correct"),
        ("It is \\boxed{0}", None, "correct"),
    ],
)
def test_only_a_normal_ending_is_a_finished_reply(ask, server, text, reason, verdict):
    server.behave = lambda _request: server.says(text, reason)
    assert (ask(1)[1]["per_case"][0]["verdict"], len(server.requests)) == (verdict, 1)


@pytest.mark.parametrize(
    "rejection",
    [
        (403, "blocked by moderation"),
        (400, "flagged by our safety system"),
        (400, "max_tokens and the prompt exceed the context length"),
    ],
)
def test_one_rejected_prompt_is_one_failed_case_in_every_run(ask, server, right, capsys, rejection):
    server.behave = lambda request: right(request) if number(request) else server.fails(*rejection)
    for _ in range(2):
        status, report = ask(3, "--concurrency", 1, "--max-tokens", 9, "--system", "Go.")
        assert (status, report["metrics"]["failed"], report["metrics"]["correct"]) == (1, 1, 2)
    assert "API key" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rejection", "message", "requests"),
    [
        ((400, "Unsupported value: temperature"), "the setting temperature", 1),
        ((422, "top_k: extra inputs are not permitted"), "the setting top_k", 1),
        ((400, "System role not supported"), "the setting system", 8),
        ((400, "max_tokens is past the context length"), "the setting max_tokens", 8),
        ((403, "forbidden"), "forbids every request", 8),
    ],
)
def test_a_setting_that_the_server_always_rejects_stops_the_run_and_is_named(
    ask, server, capsys, rejection, message, requests
):
    server.behave = lambda _request: server.fails(*rejection)
    settings = "--temperature", 2, "--max-tokens", 9, "--extra-body", '{"top_k": 1}'
    assert ask(60, "--concurrency", 1, "--system", "Go.", *settings) == (2, None)
    assert (message in capsys.readouterr().err, len(server.requests)) == (True, requests)


@pytest.mark.parametrize("status", [200, 400, 404, 500])
def test_an_echoed_query_reaches_no_file_and_no_output(ask, server, capsys, status):
    def echo(request):
        said = f"{request.path} and hush/hush+1"
        return server.says(said) if status == 200 else server.fails(status, said)

    server.behave, url = echo, f"{server.url}?code=hush%2Fhush%2B1"
    ask(1, "--retries", 0, "--api-url", url)
    files = (path.read_text() for path in Path("out").iterdir())
    written = "".join([*capsys.readouterr(), *files, repr(Model("m", url))])
    assert "[key]" in written and "hush" not in written


def test_another_query_is_another_run(ask, server, capsys):
    assert ask(1, "--api-url", f"{server.url}?deployment=a&v=1")[0] == 0
    assert ask(2, "--api-url", f"{server.url}?v=1&deployment=a")[0] == 0
    for query in ("?deployment=b&v=1", ""):
        assert ask(3, "--api-url", server.url + query) == (2, None)
        assert "another query in --api-url" in capsys.readouterr().err


def test_retry_after_ms_is_honoured_before_retry_after(ask, server, right):
    busy = server.fails(429, headers={"retry-after-ms": "200", "Retry-After": "86400"})
    server.behave = lambda request: right(request) if server.requests[1:] else busy
    assert ask(1)[0] == 0
    assert server.requests[1].at - server.requests[0].at >= 0.2
