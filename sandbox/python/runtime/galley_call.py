"""One call, in a forked child: JSON-RPC 2.0, a message to a line, on its own socket."""

import _thread
import binascii
import json
import os
import sys
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from types import CoroutineType, ModuleType
from typing import Any, NoReturn

import galley

from galley_jail import Jail

EXIT_MEMORY = 81
RAISED = -32000


def plain(value: object) -> object:
    """Turn what JSON lacks into what it has."""
    if isinstance(value, bytes):
        return {"base64": binascii.b2a_base64(value, newline=False).decode()}
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent to Galley; use JSON values")


encode = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=plain).encode
decode = json.JSONDecoder().decode


class Channel:
    """The socket to Galley. Each side waits for an answer before it asks again."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.turn = _thread.allocate_lock()
        self.requests = 0

    def send(self, line: str) -> None:
        data = memoryview(line.encode() + b"\n")
        while data:
            data = data[os.write(self.descriptor, data) :]

    def receive(self) -> Any:
        chunks = [b""]
        while not chunks[-1].endswith(b"\n"):
            chunks.append(os.read(self.descriptor, 65536))
            if not chunks[-1]:
                os._exit(1)
        return decode(b"".join(chunks).decode())

    def request(self, method: str, params: dict[str, Any]) -> Any:
        with self.turn:
            self.requests += 1
            message = {"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}
            self.send(encode(message))
            reply = self.receive()
        if "error" not in reply:
            return reply["result"]
        code = reply["error"]["data"]["code"]
        kind = galley.ForbiddenError if code == "FORBIDDEN" else galley.GalleyError
        raise kind(code, reply["error"]["message"])


def load(call: dict[str, Any]) -> ModuleType:
    """Import the entrypoint inside the plugin's virtualenv. No .pth file is run."""
    path = call["code"] + call["entrypoint"]
    folder, _, file = path.rpartition("/")
    sys.prefix = sys.exec_prefix = call["prefix"]
    sys.path[:] = [folder, *sys.path, call["packages"]]
    module = sys.modules[file[:-3]] = ModuleType(file[:-3])
    module.__file__ = path
    loader = module.__loader__ = SourceFileLoader(module.__name__, path)
    loader.exec_module(module)
    return module


def perform(method: str, call: dict[str, Any], channel: Channel) -> object:
    if method == "compile":
        import compileall
        from py_compile import PycInvalidationMode

        mode = PycInvalidationMode.UNCHECKED_HASH
        # A file that does not compile is reported if it is ever imported.
        return compileall.compile_dir(call["prefix"], quiet=2, invalidation_mode=mode)
    module = load(call)
    if method == "inspect":
        return [name for name, value in vars(module).items() if callable(value)]
    context = galley.PluginContext(channel.request, **call["context"])
    result = getattr(module, call["function"])(context, *call["arguments"])
    if isinstance(result, CoroutineType):
        import asyncio

        return asyncio.run(result)
    return result


def describe(error: BaseException, code: str) -> dict[str, object]:
    """Report an exception with the plugin's own frames."""
    import traceback

    trace = traceback.TracebackException.from_exception(error)
    own = [frame for frame in trace.stack if frame.filename.startswith(code)]
    trace.stack[:] = trace.stack[trace.stack.index(own[0]) :] if own else []
    while trace.stack and trace.stack[-1].filename in (__file__, galley.__file__):
        trace.stack.pop()
    file, line = (own[-1].filename, own[-1].lineno) if own else ("", 0)
    if isinstance(error, SyntaxError):
        file, line = error.filename or "", error.lineno
    known = next(kind for kind in type(error).__mro__ if kind.__module__ in ("builtins", "galley"))
    return {
        "type": known.__name__,
        "file": file.removeprefix(code),
        "line": line,
        "traceback": "".join(trace.format()).replace(code, ""),
    }


def serve(
    jail: Jail, server: int, socket: int, output: int, temp: int, ruleset: int = -1
) -> NoReturn:
    """Confine this process, wait for its one call, answer it and exit."""
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.fchdir(temp)
    os.close(output)
    os.close(temp)
    os.environ["HOME"] = os.environ["TMPDIR"] = os.getcwd()
    jail.enter(server)
    channel = Channel(socket)
    channel.send('{"jsonrpc":"2.0","method":"ready"}')

    request = channel.receive()
    call = request["params"]
    jail.seal(ruleset)
    try:
        if jail.missing and call["confined"]:
            raise PermissionError(f"the sandbox could not apply {jail.missing[0]}")
        result = perform(request["method"], call, channel)
        answer = encode({"jsonrpc": "2.0", "id": 0, "result": result})
    except MemoryError:
        os._exit(EXIT_MEMORY)
    except BaseException as error:
        failure = {"code": RAISED, "message": "raised", "data": describe(error, call["code"])}
        answer = encode({"jsonrpc": "2.0", "id": 0, "error": failure})
    channel.turn.acquire()  # A thread that is still running must not interleave.
    channel.send(answer)
    os._exit(0)
