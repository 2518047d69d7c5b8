"""One tokenizer for the brace languages."""

import re

from bnengine.errors import FileFormatError, quoted

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TOKEN = re.compile(rf'\s*+({_STRING}|[^\s"{{}}()\[\],;|]+|.|\Z)')
_LINE = re.compile(rf"(?:{_STRING}|[^;\n}}])*+")
_ESCAPE = re.compile(r"\\(.)")
_PUNCTUATION = frozenset('{}()[],;|"')


def string_literal(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def unquote(token: str) -> str:
    if not (len(token) > 1 and token[0] == token[-1] == '"'):
        return token
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], token[1:-1])


class Scanner:
    """Reads words, quoted strings and punctuation from text with C-style comments."""

    def __init__(self, text: str) -> None:
        if "/" in text:
            text = _COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
        self.text = text
        self.position = 0

    def error(self, problem: str, position: int | None = None) -> FileFormatError:
        line = self.text.count("\n", 0, self.position if position is None else position) + 1
        return FileFormatError(f"line {line}: {problem}")

    def unexpected(self, wanted: str, token: str) -> FileFormatError:
        return self.error(f"expected {wanted} but found {quoted(token) if token else 'the end of the file'}.")

    def _match(self) -> re.Match[str]:
        found = _TOKEN.match(self.text, self.position)
        assert found
        return found

    def peek(self) -> str:
        """The next token, or "" at the end."""
        return self._match()[1]

    def take(self) -> str:
        found = self._match()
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

    def name(self) -> str:
        token = self.take()
        if not token or token in _PUNCTUATION:
            raise self.unexpected("a name", token)
        return unquote(token)

    def names(self, closer: str) -> list[list[str]]:
        """The names before `closer`, grouped by the commas or bars between them."""
        groups: list[list[str]] = [[]]
        while (token := self.take()) != closer:
            if token in (",", "|"):
                groups.append([])
            elif token and token not in _PUNCTUATION:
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
        while (token := self.take()) == "," or _is_number(token):
            pass
        raise self.unexpected(f"a number or {quoted(closer)}", token)

    def rest_of_line(self) -> str:
        """Raw text up to a semicolon, a closing brace or the end of the line."""
        found = _LINE.match(self.text, self.position)
        assert found
        self.position = found.end()
        return found[0].strip()


def _is_number(token: str) -> bool:
    try:
        float(token)
    except ValueError:
        return False
    return True
