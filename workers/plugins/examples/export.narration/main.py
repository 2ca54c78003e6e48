"""Adds what an audiobook's narrator asks for to each export."""

import csv
import io
from typing import Any

from galley import Cell, ExportResult, Payload, PluginContext, Validation


def sheet(rows: list[list[Cell]]) -> str:
    """Write CSV in which no title or name can pass for a spreadsheet's formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else cell for cell in row]
        for row in rows
    )
    return "\ufeff" + out.getvalue()  # The mark tells Excel that this is UTF-8.


def clock(minutes: float) -> str:
    seconds = round(minutes * 60)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def names(analytics: dict[str, Any]) -> list[list[Cell]]:
    rows: list[list[Cell]] = [["Name", "Also", "Mentions", "First in", "Pronunciation", "Voice"]]
    for character in analytics["characters"] or []:
        name, aliases = character["name"], ", ".join(character.get("aliases", []))
        titles = (c["title"] for c in analytics["chapters"] if name in (c["characters"] or {}))
        rows.append([name, aliases, character["mentions"], next(titles, ""), "", ""])
    return rows


def on_export(ctx: PluginContext, payload: Payload) -> ExportResult:
    analytics = ctx.read_analytics()
    pace, longest = max(ctx.settings["words_per_minute"], 1), ctx.settings["longest_minutes"]
    times: list[list[Cell]] = [["Chapter", "Words", "Dialogue", "Starts", "Runs"]]
    validations: list[Validation] = []
    elapsed = 0.0
    for number, chapter in enumerate(analytics["chapters"], 1):
        title, minutes = chapter["title"] or f"Chapter {number}", chapter["words"] / pace
        dialogue = f"{chapter['dialogue_share']:.0%}"
        times.append([title, chapter["words"], dialogue, clock(elapsed), clock(minutes)])
        elapsed += minutes
        if minutes > longest:
            message = f"{title} runs {clock(minutes)}, so it needs more than one audio file."
            validations.append({"severity": "warning", "message": message})
    times.append(["Total", analytics["words"], "", "", clock(elapsed)])
    return {
        "artifacts": [
            {"name": "running-times.csv", "content": sheet(times)},
            {"name": "names.csv", "content": sheet(names(analytics))},
        ],
        "validations": validations[:20],
    }
