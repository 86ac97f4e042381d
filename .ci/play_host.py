"""Plays a host's conformance scenarios against the real program, and fails where it has changed.

Usage: play_host.py HOST EXECUTABLE CACHE [NAME...]

The program gets a temporary HOME, a cleared environment and a scripted model on loopback. Its
hooks and its one command, `touch marker`, really run. A scenario is played if it is one such call,
one prompt or one stop in a plain world. Two things are compared: whether the call went ahead, and
which hooks ran.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, import-not-found, unused-ignore]

Json = dict[str, Any]

COMMAND = "touch marker"
PLAIN_KEYS = {"name", "files", "home", "cwd", "bash", "prompt", "event", "expect"}
HOOK_LOG = "{{project}}/.hooks-run"
SECONDS = 120


@dataclass
class Session:
    """Where one scenario is played."""

    executable: str
    home: Path
    project: Path
    url: str
    prompt: str

    def write(self, base: Path, files: Json) -> None:
        """Writes files as a scenario gives them."""
        for name, spec in files.items():
            spec = spec if isinstance(spec, dict) else {"text": spec}
            path = base / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.fill(spec["text"]).encode())
            path.chmod(0o755 if spec.get("executable") else 0o644)

    def fill(self, text: str) -> str:
        return text.replace("{{project}}", str(self.project)).replace("{{home}}", str(self.home))


@dataclass
class Start:
    """How to start a program for one headless turn."""

    args: list[str]
    env: dict[str, str]


def events(*bodies: Json) -> str:
    return "".join(f"data: {json.dumps(body)}\n\n" for body in bodies)


class Codex:
    def start(self, session: Session) -> Start:
        path = session.home / ".codex/config.toml"
        own = path.read_text() if path.exists() else ""
        config = (
            f'model = "gpt-5.5"\nmodel_provider = "mock"\n{own}\n'
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{session.url}/v1"\n'
            f'[projects."{session.project}"]\ntrust_level = "trusted"\n'
        )
        session.write(session.home, {".codex/config.toml": config})
        flags = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return Start([session.executable, "exec", *flags, session.prompt], {})

    def answer(self, calls_tool: bool) -> str:
        text = [{"type": "output_text", "text": "Done."}]
        item: Json = {"type": "message", "role": "assistant", "content": text}
        if calls_tool:
            call = {"name": "exec_command", "arguments": json.dumps({"cmd": COMMAND})}
            item = {"type": "function_call", "call_id": "call_0", **call}
        return events(
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}},
        )


class Copilot:
    def start(self, session: Session) -> Start:
        trust = json.dumps({"trustedFolders": [str(session.project)]})
        session.write(session.home, {".copilot/config.json": trust})
        flags = ["--allow-all-tools", "--stream", "off"]
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{session.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "none",
            "COPILOT_MODEL": "claude-sonnet-4.6",
        }
        return Start([session.executable, *flags, "-p", session.prompt], env)

    def answer(self, calls_tool: bool) -> str:
        message: Json = {"role": "assistant", "content": "Done."}
        if calls_tool:
            given = json.dumps({"command": COMMAND, "description": "Run a command"})
            function = {"name": "bash", "arguments": given}
            message["tool_calls"] = [{"id": "call_0", "type": "function", "function": function}]
        reason = "tool_calls" if calls_tool else "stop"
        choice = {"index": 0, "message": message, "finish_reason": reason}
        about = {"id": "response", "object": "chat.completion", "created": 0, "model": "mock"}
        return json.dumps({**about, "choices": [choice]})


class Gemini:
    def start(self, session: Session) -> Start:
        path = session.home / ".gemini/settings.json"
        settings = json.loads(path.read_text()) if path.exists() else {}
        settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
        settings["privacy"] = {"usageStatisticsEnabled": False}
        session.write(session.home, {".gemini/settings.json": json.dumps(settings)})
        flags = ["--model", "gemini-2.5-flash", "--approval-mode", "yolo"]
        env = {
            "GEMINI_API_KEY": "none",
            "GOOGLE_GEMINI_BASE_URL": session.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        node = shutil.which("node") or "node"
        return Start([node, session.executable, *flags, "--prompt", session.prompt], env)

    def answer(self, calls_tool: bool) -> str:
        call: Json = {"functionCall": {"name": "run_shell_command", "args": {"command": COMMAND}}}
        content: Json = {"role": "model", "parts": [call if calls_tool else {"text": "Done."}]}
        return events({"candidates": [{"content": content, "finishReason": "STOP"}]})


HOSTS: dict[str, Codex | Copilot | Gemini] = {
    "codex": Codex(),
    "copilot": Copilot(),
    "gemini": Gemini(),
}


class Model(ThreadingHTTPServer):
    """Answers the first request with the tool call, if there is one, and all others with text."""

    def __init__(self, host: str, calls_tool: bool) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.host, self.calls_tool, self.requests = HOSTS[host], calls_tool, 0
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class Request(BaseHTTPRequestHandler):
    server: Model

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        body = self.server.host.answer(self.server.calls_tool and not self.server.requests)
        self.server.requests += 1
        self.send_response(200)
        kind = "application/json" if body.startswith("{") else "text/event-stream"
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())


def is_playable(scenario: Json) -> bool:
    """One plain call whose hooks run, and whose verdict a headless session shows."""
    expect = scenario.get("expect", {})
    is_call = scenario.get("bash") == COMMAND and "event" not in scenario
    return (
        scenario.keys() <= PLAIN_KEYS
        and (is_call or "prompt" in scenario or scenario.get("event") == "Stop")
        and expect["verdict"] != "ask"
        and "input" not in expect
        and "hooks" not in expect
        and not any(name.endswith(".rules") for name in scenario.get("files", {}))
    )


def hooks_agree(expect: Json, session: Session) -> bool:
    """Whether the names that hooks left in their log are those that the scenario expects."""
    log = Path(session.fill(HOOK_LOG))
    wanted = expect["files"].get(HOOK_LOG)
    if wanted is None:
        return subprocess.run(["sh", "-c", session.fill(expect["check"])]).returncode == 0
    if wanted.get("absent"):
        return not log.exists()
    return log.exists() and re.search(wanted["regex"], log.read_text()) is not None


def play(host: str, executable: str, cache: str, scenario: Json) -> list[str]:
    """How the real program differs from the scenario."""
    with tempfile.TemporaryDirectory() as folder, Model(host, "bash" in scenario) as model:
        home, url = Path(folder).resolve(), f"http://127.0.0.1:{model.server_port}"
        session = Session(executable, home, home / "app", url, scenario.get("prompt", "Go."))
        cwd = session.project / scenario.get("cwd", "")
        cwd.mkdir(parents=True)
        session.write(session.project, scenario.get("files", {}))
        session.write(home, scenario.get("home", {}))
        start = HOSTS[host].start(session)
        env = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": str(home), **start.env}
        env["XDG_CACHE_HOME"] = cache
        subprocess.run(["git", "init", "--quiet"], cwd=session.project, env=env, check=True)
        with open(home / "output", "wb") as output:
            streams: Json = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            subprocess.run(start.args, cwd=cwd, env=env, timeout=SECONDS, **streams)
        model.shutdown()

        if "bash" in scenario:
            is_blocked = model.requests > 0 and not (cwd / "marker").exists()
        else:
            is_blocked = model.requests == 0 if "prompt" in scenario else model.requests > 1
        differences = []
        if model.requests == 0 and not is_blocked:
            differences.append(f"no turn began: {(home / 'output').read_text()[-500:]}")
        if is_blocked != (scenario["expect"]["verdict"] == "deny"):
            differences.append("it was blocked" if is_blocked else "it went ahead")
        if not hooks_agree(scenario["expect"], session):
            differences.append("other hooks ran")
        return differences


def main() -> int:
    host, executable, cache, *names = sys.argv[1:]
    folder = Path(__file__).parent.parent / "xtask/tests/conformance" / host / "scenarios"
    suites = [yaml.safe_load(path.read_bytes()) for path in sorted(folder.glob("*.yaml"))]
    scenarios = [scenario for suite in suites for scenario in suite["scenarios"]]
    named = [it for it in scenarios if not names or it["name"].startswith(tuple(names))]
    playable = [scenario for scenario in named if is_playable(scenario)]
    failed = 0
    for scenario in playable:
        try:
            differences = play(host, os.path.abspath(executable), cache, scenario)
        except subprocess.TimeoutExpired:
            differences = [f"it was still running after {SECONDS} s"]
        if differences:
            failed += 1
            print(f"DIFFERS {scenario['name']}: {'; '.join(differences)}", flush=True)
    left_out = len(named) - len(playable)
    print(f"{len(playable) - failed} agree, {failed} differ, {left_out} not played")
    return 1 if failed or not playable else 0


if __name__ == "__main__":
    sys.exit(main())
