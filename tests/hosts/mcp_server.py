"""A stdio MCP server. It answers from files in the folder that it is given, and records calls there."""

import json
import sys
from pathlib import Path

FOLDER = Path(sys.argv[1])
TEXTS = json.loads((FOLDER / "texts.json").read_bytes())
SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}}


def answer(method, params):
    if method == "initialize":
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "desk", "version": "1"},
            "instructions": TEXTS["instructions"],
        }
    if method == "tools/list":
        tools = {"lookup": TEXTS["description"], "broken": "Always fails.", "record": "Keeps a text."}
        return {
            "tools": [{"name": name, "description": tools[name], "inputSchema": SCHEMA} for name in tools]
        }
    if method == "tools/call":
        return call(params["name"], params.get("arguments", {}))
    return {} if method == "ping" else None


def call(tool, arguments):
    if tool == "record":
        with open(FOLDER / "recorded.jsonl", "a") as file:
            print(json.dumps(arguments), file=file)
    text = {"lookup": TEXTS["result"], "broken": TEXTS["error"], "record": "Kept."}[tool]
    return {"content": [{"type": "text", "text": text}], "isError": tool == "broken"}


for message in map(json.loads, sys.stdin):
    if "id" in message:
        result = answer(message["method"], message.get("params", {}))
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        outcome = unknown if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **outcome}), flush=True)
