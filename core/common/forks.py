"""The lock that makes it safe to fork while another thread is loading part of the package.

A forked child has only the thread that forked. If another thread held a lock at that moment, such
as the one that Python takes on a module while it imports it, the child would wait for it for ever.
So a late import, or any other work under a lock, holds `FORK_LOCK`, and a fork waits for that.
"""

# This module and `logging`, which it imports, also take locks before a fork, and a thread that is
# loading may need those. Hooks run last to first, so with them imported here ours is taken first.
import concurrent.futures.thread  # noqa: F401
import os
import threading

FORK_LOCK = threading.RLock()

if hasattr(os, "register_at_fork"):  # Windows does not fork
    os.register_at_fork(
        before=FORK_LOCK.acquire,
        after_in_parent=FORK_LOCK.release,
        after_in_child=FORK_LOCK.release,
    )
