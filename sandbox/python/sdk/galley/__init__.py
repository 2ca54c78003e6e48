"""The SDK for Galley plugins.

Galley provides this module inside the sandbox. Install it only for the sake of
an editor, a type checker or your own tests.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict

API_VERSION = 1

Severity = Literal["error", "warning", "hint"]
Category = Literal["logic", "continuity", "character", "pacing", "prose"]
Range = Sequence[int]
"""[start, end) in code points, so that text[start:end] is the passage."""
Payload = dict[str, Any]
Cell = str | int | float | bool | None


class _Finding(TypedDict):
    range: Range
    message: str


class Finding(_Finding, total=False):
    """A remark on a passage. It is a hint about prose unless it says otherwise."""

    severity: Severity
    category: Category
    rule: str
    replacement: str


class _Edit(TypedDict):
    range: Range
    after: str


class Edit(_Edit, total=False):
    """Puts `after` in the place of the text at `range`."""

    reason: str


class Veto(TypedDict):
    """Removes one of the payload's edits from a proposal."""

    edit_id: str
    reason: str


class Artifact(TypedDict):
    """A file to add to an export. Text is written as UTF-8."""

    name: str
    content: str | bytes


class Validation(TypedDict):
    """Something that the author should know before publishing."""

    severity: Severity
    message: str


class Block(TypedDict, total=False):
    """A part of a report. Make one with `text`, `table` or `series`."""

    type: Literal["text", "table", "series"]
    title: str
    text: str
    columns: list[str]
    rows: list[list[Cell]]
    labels: list[str]
    series: list[dict[str, Any]]


class Report(TypedDict):
    """A structured summary, and the result of `on_report`."""

    title: str
    blocks: list[Block]


class PlanResult(TypedDict, total=False):
    notices: list[str]


class AnalyzeResult(TypedDict, total=False):
    findings: list[Finding]


class RewriteResult(TypedDict, total=False):
    edits: list[Edit]
    vetoes: list[Veto]


class ExportResult(TypedDict, total=False):
    artifacts: list[Artifact]
    validations: list[Validation]


class Part(TypedDict):
    id: str
    title: str


class Chapter(Part):
    kind: str
    part_id: str


class _Scene(Part):
    chapter_id: str
    words: int
    version: str


class Scene(_Scene, total=False):
    meta: dict[str, Any]


class Outline(TypedDict):
    """The book's structure, in reading order."""

    parts: list[Part]
    chapters: list[Chapter]
    scenes: list[Scene]


class _Lore(TypedDict):
    id: str
    type: str
    name: str


class Lore(_Lore, total=False):
    """An entry of the story bible."""

    aliases: list[str]
    traits: dict[str, str]
    notes: str


class Response(TypedDict):
    """An HTTP response. Header names are in lower case."""

    status: int
    headers: dict[str, str]
    text: str


def text(body: str, *, title: str = "") -> Block:
    """Return a block of plain text."""
    return {"type": "text", "title": title, "text": body}


def table(columns: Sequence[str], rows: Sequence[Sequence[Cell]], *, title: str = "") -> Block:
    """Return a table. Each row has one cell for each column."""
    cells = [list(row) for row in rows]
    return {"type": "table", "title": title, "columns": list(columns), "rows": cells}


def series(
    labels: Sequence[str], lines: Mapping[str, Sequence[float]], *, title: str = ""
) -> Block:
    """Return a chart. Each named line has one value for each label."""
    named = [{"name": name, "values": list(values)} for name, values in lines.items()]
    return {"type": "series", "title": title, "labels": list(labels), "series": named}


class GalleyError(Exception):
    """Galley refused or failed a request. `code` is one of the API's error codes."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ForbiddenError(GalleyError, PermissionError):
    """The request is beyond the plugin's permissions or this call's scope."""


class PluginContext:
    """A plugin's only way to the world, for one call. Threads may share it.

    `project_id` is None in lifecycle functions and `on_scheduler_tick`, and
    `scene_id` is None unless the call is about one scene. In your own tests,
    pass a `request` that answers as Galley would.
    """

    def __init__(
        self,
        request: Callable[[str, dict[str, Any]], Any],
        *,
        plugin_id: str = "",
        project_id: str | None = None,
        scene_id: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self._request = request
        self.plugin_id = plugin_id
        self.project_id = project_id
        self.scene_id = scene_id
        self.settings: Mapping[str, Any] = settings or {}

    def read_scene(self, scene_id: str | None = None) -> str:
        """Return a scene's text. A call about one scene can read no other."""
        scene: str = self._request("read_scene", {"scene_id": scene_id})
        return scene

    def read_outline(self) -> Outline:
        """Return the parts, chapters and scenes, without their text."""
        outline: Outline = self._request("read_outline", {})
        return outline

    def read_lore(self) -> list[Lore]:
        """Return the story bible."""
        lore: list[Lore] = self._request("read_lore", {})
        return lore

    def read_notes(self) -> list[str]:
        """Return the approved notes of the project's memory that bear on this call."""
        notes: list[str] = self._request("read_notes", {})
        return notes

    def read_analytics(self) -> dict[str, Any]:
        """Return what the project's analytics route returns."""
        analytics: dict[str, Any] = self._request("read_analytics", {})
        return analytics

    def get_state(self, key: str, default: Any = None) -> Any:
        """Return a value that this plugin kept for this project."""
        value = self._request("get_state", {"key": key})
        return default if value is None else value

    def set_state(self, key: str, value: Any) -> None:
        """Keep a JSON value once this call has succeeded. None deletes it."""
        self._request("set_state", {"key": key, "value": value})

    def emit_report(self, report: Report, *, name: str = "report") -> None:
        """Publish a report once this call has succeeded, replacing its namesake."""
        self._request("emit_report", {"name": name, "report": report})

    def propose_edit(
        self, span: Range, after: str, *, reason: str = "", scene_id: str | None = None
    ) -> None:
        """Propose a change. A call's edits become one proposal."""
        edit = {"range": span, "after": after, "reason": reason}
        self._request("propose_edit", {"scene_id": scene_id, "edit": edit})

    def ask_model(
        self,
        prompt: str,
        *,
        system: str = "",
        max_tokens: int = 512,
        schema: Mapping[str, Any] | None = None,
    ) -> str:
        """Ask the project's model, on its budget. A JSON `schema` asks for JSON."""
        question = {"prompt": prompt, "system": system, "max_tokens": max_tokens, "schema": schema}
        answer: str = self._request("ask_model", question)
        return answer

    def fetch(
        self,
        url: str,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: str = "",
    ) -> Response:
        """Send an HTTP request to a host that the plugin is permitted to reach."""
        request = {"url": url, "method": method, "headers": headers, "body": body}
        response: Response = self._request("fetch", request)
        return response
