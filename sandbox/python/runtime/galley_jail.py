"""Puts a forked child behind rlimits, seccomp and Landlock."""

import binascii
import os
import resource
import struct
import sys
from typing import Any

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
SYS_LANDLOCK_RESTRICT_SELF = 446  # on every architecture
CAPABILITY_VERSION_3 = 0x20080522
SIGKILL = 9


class Jail:
    """Prepared once in the fork server, and entered by each child."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self.limits = [
            (getattr(resource, name), (value, value)) for name, value in plan["rlimits"].items()
        ]
        self.missing: list[str] = []
        self.libc: Any = None
        if sys.platform == "linux" and plan["filter"]:
            self._prepare(binascii.a2b_base64(plan["filter"]))

    def _prepare(self, instructions: bytes) -> None:
        try:
            import ctypes
        except ImportError:
            return
        self.libc = ctypes.CDLL(None)
        self.libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
        self.libc.syscall.argtypes = [ctypes.c_long] * 3
        self.filter = ctypes.create_string_buffer(instructions)
        self.program = ctypes.create_string_buffer(
            struct.pack("HP", len(instructions) // 8, ctypes.addressof(self.filter))
        )
        self.program_address = ctypes.addressof(self.program)
        self.libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        self.libc.capset(struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))

    def enter(self, server: int) -> None:
        """Apply the layers that are the same for every plugin."""
        for kind, limit in self.limits:
            try:
                resource.setrlimit(kind, limit)
            except (OSError, ValueError):
                if not 0 <= resource.getrlimit(kind)[1] <= limit[1]:
                    self.missing.append("rlimits")
        if self.libc is not None:
            self.libc.prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
        if os.getppid() != server:
            os._exit(1)
        if self.libc is None or self.libc.prctl(
            PR_SET_SECCOMP, SECCOMP_MODE_FILTER, self.program_address, 0, 0
        ):
            self.missing.append("seccomp")

    def seal(self, ruleset: int) -> None:
        """Apply the Landlock rules, to which Galley has by now added the plugin's folder."""
        if self.libc is None or self.libc.syscall(SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0):
            self.missing.append("Landlock")
        if ruleset >= 0:
            os.close(ruleset)
