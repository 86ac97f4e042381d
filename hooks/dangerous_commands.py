"""PreToolUse hook for Bash: refuse commands that can wreck a machine or lose uncommitted work.

dangerous-commands.sh starts this only for calls that match its filter, so a new rule here needs
its keyword there.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator

from shell_words import OUTPUT, Command, Pipeline, parse

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish"}
DOWNLOADERS = {"curl", "wget"}
KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "{", "!"}
# Programs that run another, with the options that take a value.
WRAPPERS: dict[str, list[str]] = {
    "builtin": [],
    "busybox": [],
    "command": [],
    "env": ["-u", "-C", "--unset", "--chdir"],
    "exec": ["-a"],
    "ionice": ["-c", "-n"],
    "nice": ["-n"],
    "nohup": [],
    "setsid": [],
    "stdbuf": ["-i", "-o", "-e"],
    "time": ["-f", "-o"],
    "timeout": ["-s", "-k", "--signal", "--kill-after"],
    "watch": ["-n"],
    "xargs": ["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"],
}
GIT_OPTIONS = ["-C", "-c", "--git-dir", "--work-tree", "--namespace"]
ASSIGNMENT = re.compile(r"\w+\+?=")
DEVICE = re.compile(r"of=/+dev/(?!(null|zero|stdout|stderr|tty)$|fd/|shm/)")
RUNS_DOWNLOAD = (
    "this runs a download unseen. Save it to a file, read it, and then ask the user to run it."
)


def without_options(words: list[str], valued: list[str]) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in valued else 1
    return words[at:]


def unwrap(words: list[str]) -> tuple[str, list[str]]:
    """Find the program that really runs, and its arguments."""
    while words:
        # macOS finds a program by its name in any case.
        name, arguments = words[0].rsplit("/", 1)[-1].lower(), words[1:]
        if name in KEYWORDS or ASSIGNMENT.match(words[0]):
            words = arguments
        elif name == "function":
            words = arguments[1:]
        elif name in WRAPPERS and not (name == "command" and {"-v", "-V"} & set(arguments[:1])):
            words = without_options(arguments, WRAPPERS[name])[1 if name == "timeout" else 0 :]
        else:
            return name, arguments
    return "", []


def objection(name: str, arguments: list[str]) -> str | None:
    if name in ("sudo", "doas"):
        return f"{name} runs as another user. Do it without, or ask the user to run the command."
    if name == "dd" and any(DEVICE.match(word) for word in arguments):
        return "dd would overwrite a device. Write to an image file, or ask the user to run it."
    if name.split(".")[0] in ("mkfs", "mke2fs"):
        return "mkfs erases a whole file system. Ask the user to run it."
    if name == "shred":
        return "shred destroys files beyond recovery. Use rm on the files you mean."
    if name == "git":
        words = without_options(arguments, GIT_OPTIONS)
        if words[:1] == ["reset"] and {"--h", "--ha", "--har", "--hard"} & set(words):
            return "git reset --hard discards uncommitted work. Use git stash or git reset --keep."
    return None


def downloads(commands: list[Command]) -> bool:
    return any(
        unwrap(command.words)[0] in DOWNLOADERS or any(map(downloads, command.substitutions))
        for command in commands
    )


def code_given_to(name: str, arguments: list[str]) -> str | None:
    """The shell code in a command's arguments; "-" when it takes its code from stdin."""
    if name == "eval":
        return " ".join(arguments)
    if name not in SHELLS and name not in ("source", "."):
        return None
    valued = [word for word in arguments if re.fullmatch(r"-[a-z]*[oO]", word)]
    operands = without_options(arguments, valued)
    options = arguments[: len(arguments) - len(operands)]
    letters = "".join(option for option in options if not option.startswith("--"))
    if "c" in letters:
        return operands[0] if operands else None
    if not operands or "s" in letters or operands[0] == "/dev/stdin":
        return "-"
    return OUTPUT if operands[0] == OUTPUT else None


def objections(pipelines: list[Pipeline]) -> Iterator[str]:
    for pipeline in pipelines:
        upstream: Pipeline = []
        for command in pipeline:
            yield from objections(command.substitutions)
            yield from objections_to(command, command.words, upstream)
            upstream.append(command)


def objections_to(command: Command, words: list[str], upstream: Pipeline) -> Iterator[str]:
    name, arguments = unwrap(words)
    if reason := objection(name, arguments):
        yield reason
    if name == "find":
        for at, word in enumerate(arguments):
            if word in ("-exec", "-execdir", "-ok"):
                yield from objections_to(command, arguments[at + 1 :], [])
    code = code_given_to(name, arguments)
    if code is None:
        return
    runs_output = code == "-" or code.lstrip().startswith(OUTPUT)
    if runs_output and downloads([command, *upstream]):
        yield RUNS_DOWNLOAD
    scripts = [code]
    if code == "-":
        scripts = list(command.stdin_text)
        for source in upstream[-1:]:
            printer, printed = unwrap(source.words)
            scripts += source.stdin_text
            if printer in ("echo", "printf"):
                text = [word for word in without_options(printed, []) if not word.startswith("%s")]
                scripts.append(" ".join(text).replace("\\n", "\n"))
    for script in scripts:
        yield from objections(parse(script))


def main() -> int:
    try:
        command = json.load(sys.stdin.buffer)["tool_input"]["command"]
        reason = next(objections(parse(command)), None)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        reason = f"the command could not be checked ({error!r}). Correct it, or split it up."
    if reason:
        decision = {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": f"Refused: {reason}",
        }
        print(json.dumps({"hookSpecificOutput": decision}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
