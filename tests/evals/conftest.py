"""A run in an empty folder, and a server on 127.0.0.1 that can be told to misbehave."""

import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from core.evals.run import main


@pytest.fixture(autouse=True)
def no_outside_world(monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))  # loading the real ones slows every client
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(
        "core.files.download.user_cache_path", lambda name: tmp_path / "cache" / name
    )


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a lane in an empty folder, and return its exit status and any report."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, out="out"):
        report = Path(out, "report.json")
        report.unlink(missing_ok=True)
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--out", out])
        return stop.value.code, json.loads(report.read_bytes()) if report.exists() else None

    return run


@pytest.fixture
def write_rows(tmp_path):
    def write_rows(name, rows):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write_rows


@pytest.fixture
def closed_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@dataclass(frozen=True)
class Request:
    path: str
    key: str
    body: dict
    at: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class Server(ThreadingHTTPServer):
    """`behave(request)` returns (status, body, headers), or None to drop the connection."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.released = threading.Event()
        self.behave = lambda _request: self.says("\\boxed{1}")

    def hang(self):
        self.released.wait(60)

    @staticmethod
    def says(content, finish_reason="stop", usage=None, **more):
        message = {"role": "assistant", "content": content, **more}
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        return 200, {"choices": [choice], "usage": usage}, {}

    @staticmethod
    def fails(status, message="no", headers=None, **more):
        return status, {"error": {"message": message, **more}}, headers or {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        request = Request(self.path, key, json.loads(sent or "{}"), time.monotonic())
        self.server.requests.append(request)
        if answer := self.server.behave(request):
            with suppress(OSError):  # the client may have left
                self.send(*answer)

    do_GET = do_POST

    def send(self, status, body, headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("core.evals.models.client._FIRST_PAUSE", 0.001)
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
