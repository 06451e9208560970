"""The cells below a heading, in a Markdown, reST or aligned table, a CSV file or an SQL insert."""

import re
from collections.abc import Iterable, Iterator

from reviewbot.material.redaction.names import Meaning, meaning
from reviewbot.material.redaction.text import Match, Pattern, Range, ScannedText

Cell = tuple[Meaning, Range]

_LONGEST_HEADER = 2000
_HEADING = Pattern(
    r"""["'`*\[]{0,2} (?:[^\W\d]|[^\x00-\x7f]) (?:[\w\ ./\#'-]|[^\x00-\x7f]|\([\w\ ]*\)){0,40} ["'`*\]]{0,2}"""
)
# A line of a list or a union in code: the next line holds more names, and no values.
_CODE_LIST = Pattern(r"""^\s*+ (?: [^,;]*+[,;] | .*(?:,\ |["'])[^,]*+, | \|[^|]*+ ) \s*$""")
_NO_HEADER = Pattern(r"[{}=<>@:]")
_TYPE = Pattern(r"string | bool | u?int\d* | \*[\w.]+ | [a-z\d]+\.[A-Z]\w+")
_RULER = Pattern(r"[\s|+:=-]+")
_CELLS = {
    "|": Pattern(r"(?:^|(?<=\|)) (?>(?:\\.?|[^|\n\\]++){0,9999})"),
    "\t": Pattern(r"(?:^|(?<=\t)) [^\t\n]*+"),
    ",": Pattern(r"""(?:^|(?<=,)) (?>(?:"[^"\n]{0,500}"|[^,\n"]++|"){0,9999})"""),
    ";": Pattern(r"""(?:^|(?<=;)) (?>(?:"[^"\n]{0,500}"|[^;\n"]++|"){0,9999})"""),
    "  ": Pattern(r"\S++(?>(?:\ \S++)*)"),
}
_INSERT = Pattern(r"insert\s+into\s+[^\s(]{1,100}\s*\(([^()]{1,2000})\)\s*values", any_case=True)
_SQL_VALUE = r"(?:'(?>(?:[^']{1,2000}+|''){0,200})'|\([^()]{0,200}\)|[^,()']{1,200}+)"
_SQL_ROW = Pattern(rf"\s*+,?\s*+\(((?>(?:{_SQL_VALUE}|,){{1,2000}}))\)")
_SQL_CELL = Pattern(rf"(?>{_SQL_VALUE}+)")


def table_cells(text: ScannedText, positions: list[int]) -> Iterator[Cell]:
    """Tries the line at each position as a header."""
    done = 0
    for position in positions:
        if position < done:
            continue
        start, done = text.line_at(position)
        header = text.raw[start:done]
        if len(header) > _LONGEST_HEADER or _NO_HEADER.search(header) or _CODE_LIST.match(header):
            continue
        delimiter = next((delimiter for delimiter in _CELLS if delimiter in header.strip()), None)
        if delimiter is None:
            continue
        headings = [_content(cell) for cell in _CELLS[delimiter].finditer(text.raw, start, done)]
        if not all(_HEADING.fullmatch(heading) for heading in headings if heading):
            continue
        if delimiter == "  " and (header.startswith("\t") or _TYPE.fullmatch(headings[-1])):
            continue  # the aligned fields of a struct, or a block of constants
        meanings = [meaning(re.sub(r"\(.*", "", heading)) for heading in headings]
        while any(meanings) and done < len(text.raw):
            start, end = text.line_at(done + 1)
            if not _RULER.fullmatch(text.raw[start:end]):
                row = list(_CELLS[delimiter].finditer(text.raw, start, end))
                if len(row) != len(meanings):
                    break
                yield from _named(meanings, row)
            done = end


def insert_cells(text: ScannedText) -> Iterator[Cell]:
    end = 0
    for start, _ in text.find_all(["insert "]):
        if start >= end and (insert := _INSERT.match(text.raw, start)):
            meanings, end = [meaning(column.strip()) for column in insert[1].split(",")], insert.end()
            while any(meanings) and (row := _SQL_ROW.match(text.raw, end)):
                yield from _named(meanings, _SQL_CELL.finditer(text.raw, *row.span(1)))
                end = row.end()


def _named(meanings: list[Meaning | None], row: Iterable[Match]) -> Iterator[Cell]:
    for found, cell in zip(meanings, row, strict=False):
        if found:
            content = _content(cell)
            start = cell.start() + cell[0].find(content)
            yield found, (start, start + len(content))


def _content(cell: Match) -> str:
    return cell[0].strip().strip("\"'`")
