"""PreToolUse hook: ask the user before an MCP tool that writes.

A tool is judged by the first verb in its name, and a database tool by its SQL too. A name with
no known verb counts as writing.
"""

from __future__ import annotations

import json
import re
import sys

READING_VERB = re.compile(
    "get|list|read|search|find|fetch|query|describe|show|view|lookup|count|status|diff|log"
    "|inspect|explain|browse|snapshot|screenshot|info|stat|tree"
)
WRITING_VERB = re.compile(
    "create|add|insert|update|upsert|edit|write|set|put|post|patch|delete|remove|drop|move|rename"
    "|merge|push|send|run|exec|execute|apply|deploy|publish|upload|close|replace|mark|clear|reset"
)
SQL_KEYS = ("sql", "query", "statement")
SQL_INERT = re.compile(r"'[^']*'|\"[^\"]*\"|--[^\n]*|/\*.*?\*/", re.DOTALL)
SQL_WRITE = re.compile(
    r"(?:^|[;()]|\banalyze)\s*(?:insert|update|delete|merge|replace|create|alter|drop|truncate"
    r"|grant|revoke|copy|call|do)\s|\binto\s",
    re.IGNORECASE,
)


def concern(tool: str, arguments: dict[str, object]) -> str | None:
    """Say why the call may write, or None when it only reads."""
    action = tool.split("__", 2)[-1]
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", action)]
    # `get_or_create` has two verbs, while the `run` of `get_workflow_run` is a noun.
    for clause in re.split(r"\b(?:and|or)\b", " ".join(words)):
        verbs = (
            w for w in clause.split() if READING_VERB.fullmatch(w) or WRITING_VERB.fullmatch(w)
        )
        if not READING_VERB.fullmatch(next(verbs, "")):
            return "may change something outside this project"
    if "query" in words or "sql" in arguments:
        for key in SQL_KEYS:
            text = arguments.get(key)
            if isinstance(text, str) and SQL_WRITE.search(SQL_INERT.sub(" ", text)):
                return "is given SQL that writes"
    return None


def main() -> int:
    try:
        payload = json.load(sys.stdin.buffer)
        tool = payload["tool_name"]
        reason = concern(tool, dict(payload["tool_input"]))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        print(f"Refused: expected a PreToolUse payload on stdin ({error!r}).", file=sys.stderr)
        return 2
    if reason:
        decision = {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": f"{tool} {reason}.",
        }
        print(json.dumps({"hookSpecificOutput": decision}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
