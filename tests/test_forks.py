"""A child that is forked while another thread makes its first call can grade too."""

import os
import subprocess
import sys

import pytest

# The thread is held inside the import of each module in turn, until the main thread begins to fork.
PROGRAM = """
import os, signal, sys, threading
import core

STEPS = {
    "core.grading.grader": ("1", "1"),
    "mpmath.libmp": ("sqrt(8)", "2 sqrt(2)"),
    "pint.util": ("1 km", "1000 m"),
}
importing, forking = threading.Semaphore(0), threading.Semaphore(0)
os.register_at_fork(before=forking.release)

class Stall:
    def find_spec(self, name, path, target=None):
        if name in STEPS and threading.current_thread().name == "first":
            importing.release()
            forking.acquire()

sys.meta_path.insert(0, Stall())
for module, pair in STEPS.items():
    if module in sys.modules:  # it was not left until it was needed
        print(0)
        continue
    thread = threading.Thread(target=lambda: core.grade(*pair), name="first")
    thread.start()
    importing.acquire()
    if not (child := os.fork()):
        signal.alarm(60)  # ends a child that hangs
        os._exit(core.grade(*pair).verdict != "correct")
    print(os.waitpid(child, 0)[1])
    thread.join()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_child_forked_during_a_late_import_does_not_hang():
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=200
    )
    assert run.stdout.split() == ["0", "0", "0"], run.stderr
