"""Uses every hook and every bridge. Each hook publishes its payload as a report."""

import json

import galley


def heard(ctx, hook, payload):
    ctx.emit_report({"title": hook, "blocks": [galley.text(json.dumps(payload))]}, name=hook)


def live(step):
    def function(ctx):
        ctx.set_state("life", [*ctx.get_state("life", []), step])
        print(*ctx.get_state("life"))

    return function


setup, start, stop, close = map(live, ["setup", "start", "stop", "close"])


def on_scheduler_tick(ctx, payload):
    print(json.dumps({**payload, "project_id": ctx.project_id}))


def on_document_ingested(ctx, payload):
    heard(ctx, "on_document_ingested", payload)


def on_snapshot(ctx, payload):
    heard(ctx, "on_snapshot-" + payload["reason"], payload)


def on_tool_invocation(ctx, payload):
    heard(ctx, "on_tool_invocation", payload)


def on_plan(ctx, payload):
    return {"notices": [f"{len(payload['scene_ids'])} of {len(payload['outline']['scenes'])}"]}


def on_analyze(ctx, payload):
    at = ctx.read_scene().find("suddenly")
    if at < 0:
        return None
    ctx.propose_edit([at, at + 9], "", reason="Not sudden.")
    return {"findings": [{"range": [at, at + 8], "message": "Is it?", "replacement": "then"}]}


def on_rewrite(ctx, payload):
    end = len(ctx.read_scene())
    return {
        "vetoes": [{"edit_id": payload["edits"][0]["id"], "reason": "The first is always wrong."}],
        "edits": [{"range": [end, end], "after": " Amen."}],
    }


def on_export(ctx, payload):
    return {
        "artifacts": [
            {"name": "targets.txt", "content": " ".join(payload["targets"])},
            {"name": "raw.bin", "content": b"\x00\xff"},
        ],
        "validations": [{"severity": "warning", "message": "No dedication."}],
    }


def on_report(ctx, payload):
    ctx.set_state("reports", ctx.get_state("reports", 0) + 1)
    scenes = ctx.read_outline()["scenes"]
    facts = {
        "reports": ctx.get_state("reports"),
        "first": ctx.read_scene(scenes[0]["id"]),
        "lore": len(ctx.read_lore()),
        "notes": ctx.read_notes(),
        "words": ctx.read_analytics()["words"],
    }
    if ctx.settings["url"]:
        facts["fetched"] = ctx.fetch(ctx.settings["url"], method="POST", body="ping")["text"]
    if ctx.settings["question"]:
        facts["answer"] = ctx.ask_model(ctx.settings["question"])
    lengths = {"words": [scene["words"] for scene in scenes]}
    blocks = [
        galley.text(json.dumps(facts)),
        galley.table(["Scene"], [[scene["id"]] for scene in scenes]),
        galley.series([scene["id"] for scene in scenes], lengths),
    ]
    return {"title": "Everything", "blocks": blocks}


def count(ctx, arguments):
    try:
        ctx.ask_model("May a tool ask?")
    except galley.ForbiddenError:
        scenes = ctx.read_outline()["scenes"]
        return {"times": sum(ctx.read_scene(s["id"]).count(arguments["word"]) for s in scenes)}
    return "a tool asked the model"
