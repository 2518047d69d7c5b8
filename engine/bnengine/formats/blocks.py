"""The shape that NET and DNE share: `words { key = value; words { ... } }`."""

import re
from dataclasses import dataclass, field

from bnengine.arrays import Floats
from bnengine.errors import BNError, quoted
from bnengine.formats.incoming import numbers_in
from bnengine.formats.scanner import LONG_STRING, Scanner, unquote
from bnengine.limits import MAX_NESTING

_STRETCH = re.compile(rf'\s*+((?:{LONG_STRING}|[^"=;{{}}]++)*+)(.?)', re.S)
_WORD = re.compile(rf'{LONG_STRING}|[^\s"(),|]+', re.S)


@dataclass
class Block:
    """Values stay raw text until they are asked for, so that unknown ones are skipped whatever they hold."""

    scanner: Scanner
    head: str
    place: int
    fields: dict[str, tuple[int, str]] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return list(map(unquote, _WORD.findall(self.head))) or [""]

    @property
    def keyword(self) -> str:
        return self.words[0].lower()

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def raw(self, key: str) -> str:
        return self.fields.get(key, (0, ""))[1]

    def names(self, key: str) -> list[str]:
        """The value's words and strings, whatever brackets they are in."""
        return list(map(unquote, _WORD.findall(self.raw(key))))

    def text(self, key: str) -> str:
        return "".join(self.names(key))

    def numbers(self, key: str, undefined: tuple[str, ...] = ()) -> Floats:
        """The words in `undefined` are read as zero."""
        text = self.raw(key).replace("(", " ").replace(")", " ")
        for word in undefined:
            text = text.replace(word, "0")
        try:
            return numbers_in(text)
        except BNError as error:
            raise self.scanner.error(str(error), self.fields[key][0]) from None

    def find(self, keyword: str) -> list["Block"]:
        return [block for block in self.blocks if block.keyword == keyword]


def read_blocks(scanner: Scanner) -> Block:
    """The whole text as one block. Keys are in lower case."""
    open_blocks = [Block(scanner, "", 0)]

    def stretch() -> tuple[int, str, str]:
        found = _STRETCH.match(scanner.text, scanner.position)
        assert found
        scanner.position = found.end()
        return found.start(1), found[1].strip(), found[2]

    while True:
        scanner.count_part()
        place, head, sign = stretch()
        if sign == "=":
            start, value, sign = stretch()
            if sign == ";":
                open_blocks[-1].fields[head.lower()] = start, value
                continue
            if sign != "{":
                raise scanner.error(f"the value of {quoted(head)} does not end in “;”.", start)
        if sign == "{":
            if len(open_blocks) > MAX_NESTING:
                raise scanner.error(f"braces are nested more than {MAX_NESTING} deep.")
            open_blocks[-1].blocks.append(block := Block(scanner, head, place))
            open_blocks.append(block)
        elif head:
            raise scanner.error(f"expected “=” or “{{” after {quoted(head.splitlines()[0])}.", place)
        elif sign != ";" and (sign == "}") == (len(open_blocks) == 1):
            raise scanner.unexpected("the end of the file" if sign else "“}”", sign)
        elif sign != ";":
            closed = open_blocks.pop()
            if not open_blocks:
                return closed
