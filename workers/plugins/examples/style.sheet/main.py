"""Holds a book to a house style sheet."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from galley import AnalyzeResult, Finding, Payload, PluginContext

MAX_FINDINGS = 1000  # Galley's limit for one scene


def occurrences(phrase: str, text: str) -> Iterator[re.Match[str]]:
    """Match whole words, with either apostrophe. A phrase with a capital matches only so."""
    if not phrase.split():
        return iter(())
    words = [re.sub("['\u2019]", "['\u2019]", re.escape(word)) for word in phrase.split()]
    pattern = r"(?<![\w-])" + r"\s+".join(words) + r"(?![\w-])"
    return re.finditer(pattern, text, re.IGNORECASE if phrase.islower() else 0)


def cased_like(match: re.Match[str], phrase: str, wanted: str) -> str:
    found, before = match.group(), match.string[: match.start()].rstrip(" *>")
    if found != phrase and len(found) > 1 and found.isupper():
        return wanted.upper()
    opens_sentence = not before or before[-1] in '.!?\n"\u201c\u2018'
    if found[0].isupper() and (phrase[0].islower() or opens_sentence):
        return wanted[0].upper() + wanted[1:]
    return wanted


def preferred(entries: list[str], text: str) -> Iterator[Finding]:
    for entry in entries:
        phrase, _, wanted = (part.strip() for part in entry.partition("="))
        for match in occurrences(phrase if wanted else "", text):
            replacement = cased_like(match, phrase, wanted)
            if replacement != match.group():
                yield {
                    "range": match.span(),
                    "rule": "prefer",
                    "severity": "warning",
                    "message": f"The style sheet has “{wanted}”.",
                    "replacement": replacement,
                }


def avoided(phrases: list[str], text: str) -> Iterator[Finding]:
    for phrase in phrases:
        for match in occurrences(phrase, text):
            message = f"“{phrase}” is on the style sheet as one to avoid."
            yield {"range": match.span(), "rule": "avoid", "message": message}


def on_analyze(ctx: PluginContext, payload: Payload) -> AnalyzeResult:
    text = ctx.read_scene()
    findings = chain(preferred(ctx.settings["prefer"], text), avoided(ctx.settings["avoid"], text))
    return {"findings": list(islice(findings, MAX_FINDINGS))}
