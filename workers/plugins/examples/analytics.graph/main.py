"""A dashboard panel of who appears with whom."""

from itertools import combinations, groupby
from typing import Any

from galley import Block, Cell, Payload, PluginContext, Report, series, table, text

TITLE = "Who appears with whom"
Scenes = dict[str, set[str]]  # the scenes that name each character


def matrix(scenes: Scenes) -> Block:
    rows: list[list[Cell]] = [
        [name, *(None if other == name else len(own & scenes[other]) for other in scenes)]
        for name, own in scenes.items()
    ]
    return table(["", *scenes], rows, title="Scenes that name both")


def closest(scenes: Scenes) -> Block:
    """Rank pairs by the share of their scenes that they have in common."""
    pairs = [
        (len(both) / len(scenes[a] | scenes[b]), len(both), f"{a} and {b}")
        for a, b in combinations(scenes, 2)
        if (both := scenes[a] & scenes[b])
    ]
    rows: list[list[Cell]] = [
        [names, shared, f"{share:.0%}"] for share, shared, names in sorted(pairs, reverse=True)[:10]
    ]
    return table(["Pair", "Scenes together", "Of either's scenes"], rows, title="Closest pairs")


def absences(names: list[str], chapters: list[dict[str, Any]]) -> Block:
    """Find each character's longest run of chapters away, once they have appeared."""
    rows: list[list[Cell]] = []
    for name in names:
        marked = [(named(name, chapter) > 0, chapter["title"]) for chapter in chapters]
        runs = [(here, list(run)) for here, run in groupby(marked, lambda mark: mark[0])]
        gaps = [run for here, run in runs[1:] if not here]
        if gaps:
            gap = max(gaps, key=len)
            rows.append([name, len(gap), gap[0][1], gap[-1][1]])
    return table(["Character", "Chapters", "From", "To"], rows, title="Longest absences")


def named(name: str, chapter: dict[str, Any]) -> int:
    return int((chapter["characters"] or {}).get(name, 0))


def on_report(ctx: PluginContext, payload: Payload) -> Report:
    analytics = ctx.read_analytics()
    shown = min(max(int(ctx.settings["characters"]), 2), 40)
    scenes = {c["name"]: set(c["scene_ids"]) for c in (analytics["characters"] or [])[:shown]}
    if len(scenes) < 2:
        return {"title": TITLE, "blocks": [text("The book names fewer than two characters.")]}

    names, chapters = list(scenes), analytics["chapters"]
    mentions = {name: [named(name, chapter) for chapter in chapters] for name in names[:5]}
    blocks = [
        matrix(scenes),
        closest(scenes),
        series([chapter["title"] for chapter in chapters], mentions, title="Mentions by chapter"),
        absences(names, chapters),
    ]
    if apart := [f"{a} and {b}" for a, b in combinations(names, 2) if not scenes[a] & scenes[b]]:
        blocks.append(text("; ".join(apart) + ".", title="Never in one scene"))
    return {"title": TITLE, "blocks": blocks}
