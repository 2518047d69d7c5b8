"""XML in and out. Reading keeps line numbers, and refuses entities and deep nesting."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from bnengine.errors import BNError, FileFormatError, TooLargeError, quoted
from bnengine.limits import MAX_FILE_PARTS, MAX_NESTING

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

# The text is already decoded, and XMLBIF 0.2 has a declaration that is not well-formed.
_ANY_DECLARATION = re.compile(r"\A(\s*)<\?xml\b[^>\n]*>", re.IGNORECASE)
_ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Element:
    """Tags and attribute names are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def __getitem__(self, name: str) -> str:
        if name not in self.attributes:
            raise FileFormatError(f"line {self.line}: <{self.tag}> lacks its attribute {quoted(name)}.")
        return self.attributes[name]

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def all(self, path: str) -> list["Element"]:
        """The elements at a path of tags such as `states/state`."""
        found = [self]
        for tag in path.split("/"):
            found = [child for element in found for child in element.children if child.tag == tag]
        return found

    def first(self, path: str) -> "Element":
        """An empty element stands in for one that is absent."""
        return next(iter(self.all(path)), None) or Element("", {}, self.line)

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def read_xml(text: str) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text, parser.specified_attributes = True, True
    open_elements, count = [Element("", {}, 0)], 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if count > MAX_FILE_PARTS:
            raise TooLargeError(f"The file has more than the limit of {MAX_FILE_PARTS:,} elements.")
        if len(open_elements) > MAX_NESTING:
            raise BNError(f"elements are nested more than {MAX_NESTING} deep.")
        element = Element(
            tag.lower(), {k.lower(): v for k, v in attributes.items()}, parser.CurrentLineNumber
        )
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(*_: object) -> None:
        raise BNError("it declares an XML entity, which no network needs. Remove the <!ENTITY> lines.")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    try:
        parser.Parse(_ANY_DECLARATION.sub(r"\1", text), True)
    except TooLargeError:
        raise
    except BNError as error:
        raise FileFormatError(f"line {parser.CurrentLineNumber}: {error}") from None
    except expat.ExpatError as error:
        cut = error.code == expat.errors.codes[expat.errors.XML_ERROR_NO_ELEMENTS]
        problem = (
            "the XML ends too soon" if cut else f"this is not valid XML ({expat.ErrorString(error.code)})"
        )
        raise FileFormatError(f"line {error.lineno}: {problem}.") from None
    return open_elements[0].children[0]


def _start(name: str, attributes: dict[str, object]) -> str:
    pairs = (
        f" {key}={quoteattr(_ILLEGAL.sub(' ', str(value)))}"
        for key, value in attributes.items()
        if value != ""
    )
    return f"<{name}{''.join(pairs)}"


def leaf(tag: str, text: str | None = None, /, **attributes: object) -> list[str]:
    """An element as a list of lines, which is empty if its text is. Empty attributes are left out."""
    if text is None:
        return [f"{_start(tag, attributes)} />"]
    return (
        [f"{_start(tag, attributes)}>{escape(_ILLEGAL.sub(' ', text), {chr(13): '&#13;'})}</{tag}>"]
        if text
        else []
    )


def branch(tag: str, /, *children: Iterable[str], **attributes: object) -> list[str]:
    return [
        f"{_start(tag, attributes)}>",
        *(f"\t{line}" for child in children for line in child),
        f"</{tag}>",
    ]


def document(root: list[str]) -> str:
    return "\n".join([DECLARATION, *root, ""])
