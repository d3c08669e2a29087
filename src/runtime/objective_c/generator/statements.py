"""Splits the text of a header into statements, each with the annotations in its comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

TOKEN = re.compile(r"//.*|#(?:.*\\\n)*.*|\n\s*\n|\b(?:public|protected|private):|\w+|.", re.MULTILINE)
ANNOTATION = re.compile(r"@(\w+)(?:\(([^)]*)\))?")
KNOWN_ANNOTATIONS = {"cpp_only", "interface", "name", "nullable", "of", "protocol", "selector"}


class DescriptionError(Exception):
    """The headers say something that has no Objective-C form, or leave out something that is needed."""


@dataclass
class Statement:
    place: str  # file:line
    head: str = ""  # the code outside the braces, on one line
    body: str | None = None  # the text between them
    body_line: int = 0
    annotations: list[tuple[str, str]] = field(default_factory=list)

    def stated(self, annotation: str) -> list[str]:
        """The argument of each use of the annotation."""
        return [argument for name, argument in self.annotations if name == annotation]

    def children(self) -> Iterator["Statement"]:
        return statements(self.body or "", self.place.rpartition(":")[0], self.body_line)

    def error(self, problem: str) -> DescriptionError:
        return DescriptionError(f"{self.place}: error: {problem}: {self.head}")


def closing_brace(text: str, start: int) -> int:
    depth = 0
    for token in TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.start()
    raise DescriptionError("error: a brace is never closed")


def rest_of_line(text: str, start: int) -> str:
    return text[start:].partition("\n")[0]


def statements(text: str, file: str, first_line: int = 1) -> Iterator[Statement]:
    """The public statements of one scope. A comment counts if it is right above one, or ends a line of its head."""

    def line_at(offset: int) -> int:
        return first_line + text.count("\n", 0, offset)

    position, start, comments, is_public = 0, None, "", True
    while token := TOKEN.search(text, position):
        word, position = token[0], token.end()
        if word.startswith("//"):
            comments += word
        elif word in ("public:", "protected:", "private:"):
            is_public = word == "public:"
        elif start is None:
            if word[0] in "\n#":
                comments = ""
            elif word not in " ;":
                start = token.start()
        elif word in ";{":
            statement = Statement(f"{file}:{line_at(start)}")
            statement.head = " ".join(re.sub("//.*", "", text[start : token.start()]).split())
            if word == "{":
                end = closing_brace(text, token.start())
                statement.body, statement.body_line = text[position:end], line_at(position)
                comments += rest_of_line(statement.body, 0).partition("//")[2]
                position = end + 1
            if remark := re.match(r";? *(//.*)", rest_of_line(text, position)):
                comments, position = comments + remark[1], position + remark.end()
            statement.annotations = ANNOTATION.findall(comments)
            if unknown := {name for name, _ in statement.annotations} - KNOWN_ANNOTATIONS:
                raise statement.error(f"@{min(unknown)} is not an annotation")
            if is_public and not statement.stated("cpp_only"):
                yield statement
            start, comments = None, ""
