"""Queries each “suddenly”. Galley's docs/plugins.md lists the other hooks."""

import re

from galley import AnalyzeResult, Finding, Payload, PluginContext


def on_analyze(ctx: PluginContext, payload: Payload) -> AnalyzeResult:
    findings: list[Finding] = [
        {"range": match.span(), "severity": "warning", "message": "Is it sudden?"}
        for match in re.finditer(r"\bsuddenly\b", ctx.read_scene(), re.IGNORECASE)
    ]
    return {"findings": findings}
