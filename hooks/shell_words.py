"""Split a shell command line into pipelines of simple commands, so text is not taken for code."""

from __future__ import annotations

import re

OPERATOR = re.compile(r"<<<|<<-?|&>>?|[<>]&|>[>|]?|<|&&|\|\||\|&?|[;&()\n]")
BLANKS = re.compile(r"(?:[ \t]+|\\\n)*(?:#[^\n]*)?(?:\d+(?=[<>]))?")
PLAIN = re.compile(r"[^ \t\n;&|<>()'\"\\$`]+")
PLAIN_IN_QUOTES = re.compile(r"[^\"\\$`]+")
SINGLE_QUOTED = re.compile(r"'([^']*)'")
DOLLAR_QUOTED = re.compile(r"\$'([^'\\]*(?:\\.[^'\\]*)*)'", re.DOTALL)
BACKTICKS = re.compile(r"`([^`\\]*(?:\\.[^`\\]*)*)`", re.DOTALL)
ARITHMETIC = re.compile(r"\$?\(\([^()]*\)\)")
# Stands in a word for the output of a substitution.
OUTPUT = "\ufffc"


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.stdin_text: list[str] = []
        self.substitutions: list[Pipeline] = []


Pipeline = list[Command]


def parse(source: str) -> list[Pipeline]:
    """Raises ValueError for an unclosed quote, and RecursionError for absurd nesting."""
    return Scanner(source).pipelines(nested=False)


class Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.source, self.at)
        if match:
            self.at = match.end()
        return match

    def eat(self, *options: str) -> bool:
        for text in options:
            if self.source.startswith(text, self.at):
                self.at += len(text)
                return True
        return False

    def pipelines(self, *, nested: bool) -> list[Pipeline]:
        found: list[Pipeline] = [[Command()]]
        heredocs: list[tuple[Command, str, bool]] = []
        open_parentheses = 0
        while self.take(BLANKS) and self.at < len(self.source):
            command = found[-1][-1]
            if self.take(ARITHMETIC):
                continue
            if self.source.startswith(("<(", ">("), self.at) or not (match := self.take(OPERATOR)):
                command.words.append(self.word(command))
                continue
            operator = match[0]
            if "<" in operator or ">" in operator:
                self.take(BLANKS)
                start = self.at
                target = self.word(command)
                if operator == "<<<":
                    command.stdin_text.append(target)
                elif operator.startswith("<<"):
                    heredocs.append((command, target, target == self.source[start : self.at]))
            elif operator in ("|", "|&"):
                found[-1].append(Command())
            elif operator == ")" and nested and not open_parentheses:
                break
            else:
                open_parentheses += {"(": 1, ")": -1}.get(operator, 0)
                while operator == "\n" and heredocs:
                    self.heredoc(*heredocs.pop(0))
                # A pipeline goes on over a line break or a parenthesis next to its `|`.
                piped = operator == ")" and self.source[self.at : self.at + 9].lstrip()[:1] == "|"
                if (command.words or command.substitutions) and not piped:
                    found.append([Command()])
        return found

    def heredoc(self, command: Command, delimiter: str, expands: bool) -> None:
        last_line = re.compile(rf"^\t*{re.escape(delimiter)}(?=\)|$)|\Z", re.MULTILINE)
        end = last_line.search(self.source, self.at)
        body = self.source[self.at : end.start()] if end else ""
        self.at = end.end() if end else len(self.source)
        command.stdin_text.append(Scanner(body).quoted(command, closer="") if expands else body)

    def word(self, command: Command) -> str:
        pieces: list[str] = []
        while self.at < len(self.source):
            if plain := self.take(PLAIN):
                pieces.append(plain[0])
            elif literal := self.take(SINGLE_QUOTED):
                pieces.append(literal[1])
            elif literal := self.take(DOLLAR_QUOTED):
                pieces.append(literal[1].replace("\\n", "\n").replace("\\'", "'"))
            elif self.eat('"'):
                pieces.append(self.quoted(command, closer='"'))
            elif self.eat("<(", ">("):
                command.substitutions += self.pipelines(nested=True)
                pieces.append(OUTPUT)
            elif self.source[self.at] == "'":
                raise ValueError("a single quote is never closed")
            elif self.source[self.at] in "\\$`":
                pieces.append(self.special(command, in_quotes=False))
            else:
                break
        return "".join(pieces)

    def quoted(self, command: Command, closer: str) -> str:
        pieces: list[str] = []
        while self.at < len(self.source):
            if closer and self.eat(closer):
                return "".join(pieces)
            plain = self.take(PLAIN_IN_QUOTES)
            pieces.append(plain[0] if plain else self.special(command, in_quotes=True))
        if closer:
            raise ValueError("a double quote is never closed")
        return "".join(pieces)

    def special(self, command: Command, *, in_quotes: bool) -> str:
        """Scan an escape, a substitution, or else a single character."""
        if self.take(ARITHMETIC):
            return OUTPUT
        if self.eat("$("):
            command.substitutions += self.pipelines(nested=True)
            return OUTPUT
        if backticks := self.take(BACKTICKS):
            command.substitutions += parse(re.sub(r"\\([`$\\])", r"\1", backticks[1]))
            return OUTPUT
        is_escape = self.eat("\\")
        character = self.source[self.at : self.at + 1]
        self.at += 1
        if is_escape and character == "\n":
            return ""
        keeps_backslash = is_escape and in_quotes and character not in '"$`\\'
        return "\\" + character if keeps_backslash else character
