"""One tokenizer for the brace languages."""

import re

from bnengine.errors import FileFormatError, TooLargeError, quoted
from bnengine.formats.incoming import is_number
from bnengine.limits import MAX_FILE_PARTS

# An unclosed string runs to the end of its line, so that no text is scanned twice.
STRING = r'"(?:[^"\\\n]++|\\.?)*+"?'
LONG_STRING = r'"(?:[^"\\]++|\\.?)*+"?'
C_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"

_LINE = re.compile(rf"(?:{STRING}|[^;\n}}])*+")
_ESCAPE = re.compile(r"\\(\n[ \t]*|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "|": ""}
_PUNCTUATION = frozenset("{}()[],;|")


def string_literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'"{escaped}"'


def unquote(token: str) -> str:
    """A backslash before a line end continues the string, without the next line's indent."""
    if not (len(token) > 1 and token[0] == token[-1] == '"'):
        return token
    return _ESCAPE.sub(
        lambda found: "" if found[1][0] == "\n" else _ESCAPED.get(found[1], found[1]), token[1:-1]
    )


class Scanner:
    """Reads words, quoted strings and punctuation. `signs` are punctuation in this language, besides the usual."""

    def __init__(self, text: str, comment: str = C_COMMENT, string: str = STRING, signs: str = "") -> None:
        if comment[0] in text:
            text = re.sub(
                f"({string})|{comment}",
                lambda found: found[1] or " " + "\n" * found[0].count("\n"),
                text,
                flags=re.S,
            )
        self.text, self.position = text, 0
        self._token = re.compile(rf'\s*+({string}|[^\s"{{}}()\[\],;|{signs}]+|.|\Z)', re.S)
        self._plain = re.compile(rf'([^"{{}}()\[\];{signs}]{{0,{MAX_FILE_PARTS}}}+)(.)')
        self._punctuation = _PUNCTUATION.union(signs)
        self._parts = 0

    def line_of(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def error(self, problem: str, position: int | None = None) -> FileFormatError:
        return FileFormatError(
            f"line {self.line_of(self.position if position is None else position)}: {problem}"
        )

    def unexpected(self, wanted: str, token: str) -> FileFormatError:
        return self.error(f"expected {wanted} but found {quoted(token) if token else 'the end of the file'}.")

    def count_part(self) -> None:
        self._parts += 1
        if self._parts > MAX_FILE_PARTS:
            raise TooLargeError(f"The file has more than the limit of {MAX_FILE_PARTS:,} statements.")

    def _match(self) -> re.Match[str]:
        found = self._token.match(self.text, self.position)
        assert found
        return found

    def peek(self) -> str:
        """The next token, or "" at the end."""
        return self._match()[1]

    def take(self) -> str:
        found = self._token.match(self.text, self.position)
        assert found
        self.position = found.end()
        return found[1]

    def accept(self, wanted: str) -> bool:
        found = self._match()
        if matches := found[1].lower() == wanted:
            self.position = found.end()
        return matches

    def expect(self, wanted: str) -> None:
        if (token := self.take()).lower() != wanted:
            raise self.unexpected(quoted(wanted), token)

    def names(self, closer: str) -> list[list[str]]:
        """The names before `closer`, grouped by the commas or bars between them."""
        if (plain := self._plain.match(self.text, self.position)) and plain[2] == closer:
            self.position = plain.end()
            return list(filter(None, map(str.split, plain[1].replace("|", ",").split(","))))
        groups: list[list[str]] = [[]]
        while (token := self.take()) != closer:
            if token in (",", "|"):
                groups += [[]] if groups[-1] else []
            elif token and token not in self._punctuation and len(groups) + len(groups[-1]) < MAX_FILE_PARTS:
                groups[-1].append(unquote(token))
            else:
                raise self.unexpected(f"a name or {quoted(closer)}", token)
        return [group for group in groups if group]

    def numbers(self, closer: str) -> list[float]:
        """The numbers before `closer`, with or without commas."""
        end = self.text.find(closer, self.position)
        try:
            if end >= 0:
                values = list(map(float, self.text[self.position : end].replace(",", " ").split()))
                self.position = end + 1
                return values
        except ValueError:
            pass
        while (token := self.take()) == "," or is_number(token):
            pass
        raise self.unexpected(f"a number or {quoted(closer)}", token)

    def rest_of_line(self) -> str:
        """Raw text up to a semicolon, a closing brace or the end of the line."""
        found = _LINE.match(self.text, self.position)
        assert found
        self.position = found.end()
        return found[0].strip()
