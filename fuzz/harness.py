"""What the fuzz targets share. Run one as `python fuzz/NAME.py -max_total_time=600`.

A target imports `core` under `instrumented()`, and hands `run` a check that raises on a fault.
Any libFuzzer flag may be given. A file as an argument is replayed, and a folder adds its inputs.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

import atheris

Mutator = Callable[[bytes, int, int], bytes]  # an input, the most bytes allowed, and a seed

_FLAGS = ("-max_total_time=600", "-timeout=60", "-rss_limit_mb=1024", "-print_final_stats=1")
_SLOW_SECONDS = 5  # of CPU: we promise one, and instrumented code is several times slower


def instrumented() -> AbstractContextManager[object]:
    """Let the modules of `core` that are first imported in this block guide the fuzzer."""
    return atheris.instrument_imports(include=["core"])


def text_of(data: bytes) -> str:
    """Decode UTF-8. A stray byte becomes a lone surrogate, so that those are tried too."""
    return data.decode("utf-8", "surrogateescape")


def run(
    check: Callable[[bytes], object],
    examples: Iterable[str | bytes],
    *,
    words: Iterable[str | bytes] = (),
    longest: int = 4_096,
    mutator: Mutator | None = None,
) -> None:
    """Fuzz `check` from the examples, splicing in `words`, until a fault or the end of the time."""
    seeds = list(map(_encoded, examples))
    check(seeds[0])  # loading grammars and tables is no slow input

    def timed(data: bytes) -> None:
        start = time.process_time()
        check(data)
        if (spent := time.process_time() - start) > _SLOW_SECONDS:
            raise AssertionError(f"this input took {spent:.1f} s")

    program, *given = sys.argv
    arguments = [program, *_FLAGS, f"-max_len={longest}"]
    if not any(Path(argument).is_file() for argument in given):
        arguments += _workspace(Path(program).stem, seeds, list(map(_encoded, words)))
    atheris.Setup([*arguments, *given], timed, **({"custom_mutator": mutator} if mutator else {}))
    atheris.Fuzz()


def _workspace(name: str, seeds: list[bytes], words: list[bytes]) -> list[str]:
    """Lay out a folder outside the checkout, and return the arguments that point libFuzzer at it.

    It outlives the run, since it holds the input behind any fault.
    """
    folder = Path(tempfile.mkdtemp(prefix=f"core-fuzz-{name}-"))
    print(f"the corpus, and any input that fails, are in {folder}", file=sys.stderr)
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / f"example-{number}").write_bytes(seed)
    arguments = [f"-artifact_prefix={folder}/", str(corpus)]
    if words:
        escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in words if word)
        (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped), "ascii")
        arguments.append(f"-dict={folder / 'words'}")
    return arguments


def _encoded(example: str | bytes) -> bytes:
    return example if isinstance(example, bytes) else example.encode("utf-8", "surrogatepass")
