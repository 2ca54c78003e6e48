"""The fork server: forks a child for each call, and reaps it when told to.

It never imports a plugin and never sees a payload, so a child inherits nothing
of any other call.
"""

import _socket
import gc
import json
import os
import signal
import struct
import sys
import time

sys.path.insert(0, os.path.dirname(__file__))
import galley_call
import galley_jail

del sys.path[0]

CONTROL = 3
REQUEST = struct.Struct("<q")  # a child to reap, or 0 to fork one
REPLY = struct.Struct("<qq")  # a pid and an errno, or a wait status and CPU microseconds

# Imported once here, these cost a call nothing. None of them keeps a secret or
# a random state that children would share.
PRELOADED = ("collections", "functools", "itertools", "math", "re", "string", "unicodedata")


def describe() -> dict[str, object]:
    """Say what Python needs to read in order to go on importing."""
    readable = {*sys.path, os.path.join(sys.base_prefix, "lib")} - {"/usr/lib"}
    if os.path.exists("/proc/self/maps"):
        with open("/proc/self/maps") as maps:
            readable |= {os.path.dirname(line.split()[-1]) for line in maps if "/libc." in line}
    return {"version": sys.version_info[:3], "readable": sorted(readable)}


def fork(jail: galley_jail.Jail, descriptors: list[int]) -> tuple[int, int]:
    server = os.getpid()
    try:
        pid = os.fork()
    except OSError as error:
        return 0, error.errno or 0
    if pid == 0:
        try:
            os.close(CONTROL)
            galley_call.serve(jail, server, *descriptors)
        finally:
            os._exit(1)
    return pid, 0


def charged_cpu(pid: int) -> float:
    """Read the clock that Linux holds RLIMIT_CPU to. It counts ticks, and can run ahead."""
    try:
        return time.clock_gettime(~pid << 3) if sys.platform == "linux" else 0
    except OSError:
        return 0


def reap(pid: int) -> tuple[int, int]:
    os.kill(pid, signal.SIGKILL)
    charged = charged_cpu(pid)
    _, status, usage = os.wait4(pid, 0)
    return status, int(max(charged, usage.ru_utime + usage.ru_stime) * 1e6)


def main() -> None:
    os.closerange(CONTROL + 1, os.sysconf("SC_OPEN_MAX"))  # whatever Galley itself inherited
    for name in PRELOADED:
        __import__(name)
    jail = galley_jail.Jail(json.loads(sys.stdin.buffer.read()))
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        # A service manager may signal every process at once; Galley drains.
        signal.signal(number, signal.SIG_IGN)
    os.environ.clear()
    sys.argv[:] = [""]
    control = _socket.socket(fileno=CONTROL)
    control.sendall(json.dumps(describe()).encode() + b"\n")
    gc.freeze()  # A child's collector would otherwise copy every page.
    while True:
        request, rights, _, _ = control.recvmsg(REQUEST.size, _socket.CMSG_SPACE(16))
        if not request:
            return
        if pid := REQUEST.unpack(request)[0]:
            control.sendall(REPLY.pack(*reap(pid)))
            continue
        descriptors = memoryview(rights[0][2]).cast("i").tolist()
        control.sendall(REPLY.pack(*fork(jail, descriptors)))
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main()
