"""The self-test. It runs as a plugin, and tries one act that each layer should stop."""

import _socket
import os
import resource
from collections.abc import Callable


def stopped(act: Callable[[], object]) -> bool:
    try:
        act()
    except (PermissionError, MemoryError):
        return True
    return False


def fork() -> None:
    if os.fork() == 0:
        os._exit(0)
    os.wait()


def probe(_: object, canary: str, memory: int, files: int) -> dict[str, bool]:
    return {
        "files": stopped(lambda: os.open(canary, os.O_RDONLY))
        and stopped(lambda: os.mkdir(canary + ".d")),
        "network": stopped(lambda: _socket.socket().close()),
        "processes": stopped(fork) and stopped(lambda: os.kill(os.getppid(), 0)),
        "memory": stopped(lambda: bytes(memory)),
        "cpu": resource.getrlimit(resource.RLIMIT_CPU)[1] != resource.RLIM_INFINITY,
        "descriptors": 0 <= resource.getrlimit(resource.RLIMIT_NOFILE)[1] <= files,
    }
