"""Brings a folder's responses up to date: asks a model whatever it has not yet answered."""

from contextlib import closing
from pathlib import Path

from core.evals.lane import Notify, Prompts
from core.evals.models.journal import Journal
from core.evals.models.model import Endpoint
from core.files.journal import sole_writer
from core.model.canonical import printable
from core.model.errors import InputError
from core.terminal import progress

_MOST_FAILURES_IN_A_ROW = 40


def ask_model(endpoint: Endpoint, prompts: Prompts, folder: Path, notify: Notify) -> Path:
    """Return the responses file."""
    try:
        from core.evals.models.client import ask_all
    except ImportError as error:
        needed = "pip install 'core-math[models]'"
        raise InputError(f"asking a model needs the package {error.name}: {needed}") from None
    texts = {name: printable(text) for name, text in prompts.texts.items()}
    journal = Journal(folder, endpoint.describe() | {"prompt": prompts.description}, texts)
    with sole_writer(folder):
        unanswered = journal.resume()
        if done := len(texts) - len(unanswered):
            notify(f"resuming: {journal.path} answers {done} of the {len(texts)} cases")
        failures = 0
        with (
            progress(endpoint.model.name, len(texts), done) as advance,
            closing(ask_all(endpoint, ((name, texts[name]) for name in unanswered))) as replies,
        ):
            for name, reply in replies:
                journal.record(name, reply)
                advance()
                failures = failures + 1 if reply.error else 0
                if failures == _MOST_FAILURES_IN_A_ROW:
                    break
    if failures == _MOST_FAILURES_IN_A_ROW:
        notify(f"stopped asking, because {failures} requests in a row failed")
    return journal.path
