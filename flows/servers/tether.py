"""Run a command, and end it and all its children when standard input closes.

The pipe closes however the parent ends, `kill -9` included, so no server outlives its command.
"""

import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

GRACE_SECONDS = 15


def main(command: list[str]) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: over.set())

    def wait_for_parent() -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
            pipe.read()
        over.set()

    threading.Thread(target=wait_for_parent, daemon=True).start()
    family: set[psutil.Process] = set()
    while child.poll() is None and not over.wait(2):
        # Listed while the child lives: once it has died, its children cannot be traced to us.
        family = set(psutil.Process().children(recursive=True))
    family |= set(psutil.Process().children(recursive=True))
    status = child.poll() or 0
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
    for process in psutil.wait_procs(list(family), timeout=GRACE_SECONDS)[1]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    return status


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
