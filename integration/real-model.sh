#!/usr/bin/env bash
# Critique and rewrite a short scene with a real model. The arguments are
# llama-server's, as in: -m model.gguf. Both it and galley must be on the PATH.
set -euo pipefail

port=${PORT:-18420}
context=${GALLEY_MODEL_LOCAL_CONTEXT:-8192}
work=$(mktemp -d)
llama-server --host 127.0.0.1 --port "$port" --ctx-size "$context" --parallel 1 --seed 1 "$@" >"$work/log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null; rm -r "$work"' EXIT

until grep -q 'listening on' "$work/log"; do
  kill -0 "$server" 2>/dev/null || { cat "$work/log" >&2; exit 1; }
  sleep 0.2
done

cat >"$work/book.md" <<'END'
# Chapter One

Mira locked the door and threw the key into the harbour. Then she unlocked the door with the key and went in. The room was very dark and very cold.
END

export GALLEY_MODEL_LOCAL_URL=http://127.0.0.1:$port/v1 GALLEY_MODEL_LOCAL_NAME=local GALLEY_MODEL_LOCAL_API=openai
cd "$work"
galley rewrite book.md --scene sc_0001 --instructions "Make it shorter."
galley critique book.md --model --hints
