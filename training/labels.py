"""Reads a folder of labelled sheets. docs/internals/training.md describes the forms that the labels may have."""
import csv
import json
import re
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, groupby
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles import Font
from openpyxl.utils import range_boundaries


@dataclass
class Sheet:
    # The name of its folder and its own, which say what it is tested with in cross-validation.
    name: tuple[str, str]
    path: Path
    tab: str | None = None
    # Each table's first and last column, with the role of its rows: title, header, data, heading or
    # note, or `body` where data is not told from headings. Other rows are titles or notes.
    tables: list[tuple[int, int, dict[int, str]]] = field(default_factory=list)
    columns: dict[int, str] = field(default_factory=dict)
    # For each row whose place is known, the row that it is under, or 0.
    parents: dict[int, int] = field(default_factory=dict)
    # The columns at which a table starts beside another, if nothing else is labelled.
    starts: list[int] = field(default_factory=list)
    is_made_up: bool = False
    # How many times it is learned from.
    counts: int = 1


WHOLE_WIDTH = (1, 16_384)


def read(folder: Path) -> Iterator[Sheet]:
    if (folder / "troy.json").exists():
        yield from troy(folder)
        return
    if (listed := Path(__file__).with_name(f"{folder.name}.txt")).exists():
        yield from listed_tables(folder, listed)
        return
    for name, labels in json.loads((folder / "labels.json").read_text()).items():
        sheet = Sheet((folder.name, name), folder / name)
        if isinstance(labels, list):
            for path in sorted(folder.glob(f"{name}.*")):
                yield Sheet(sheet.name, path, tables=[(*WHOLE_WIDTH, by_row(labels))])
        elif "rows" in labels:
            yield own(sheet, labels)
        elif "left" in labels:
            yield trees(sheet, labels)
        else:
            yield from (ranges(Sheet(sheet.name, sheet.path, tab), tables) for tab, tables in labels.items())


def examples(path: Path, scratch: Path) -> Iterator[Sheet]:
    """The sheets of a file such as examples.txt, each written out as a file of its own."""
    text = "".join(line for line in path.read_text(encoding="utf-8").splitlines(True) if not line.startswith("#"))
    for number, example in enumerate(text.strip().split("\n\n")):
        lines = [(line[:8].strip(), line[8:]) for line in example.strip().splitlines()]
        extra = {name: text.split() for name, text in lines if name in ("columns", "parents", "starts", "bold")}
        lines = [line for line in lines if line[0] not in extra]
        file = write_example(scratch / f"{path.stem}-{number}", [row for _, row in lines], list(map(int, extra.get("bold", []))))
        labels: dict[str, Any] = {"rows": [None if role == "blank" or "starts" in extra else role for role, _ in lines],
                                  "columns": [role.strip("-") for role in extra.get("columns", [])], "starts": list(map(int, extra.get("starts", [])))}
        if "parents" in extra:
            labels["parents"] = {row: int(parent) for row, parent in (pair.split(":") for pair in extra["parents"] if pair != "none")}
        yield own(Sheet((path.stem, str(number)), file), labels)


def write_example(stem: Path, lines: list[str], bold: list[int]) -> Path:
    """As CSV, or as a workbook if rows are bold or cells are merged: `<` is with the cell on its left, and `^` with the one above."""
    cells = {(row, col): text for row, texts in enumerate(csv.reader(lines), 1) for col, text in enumerate(texts, 1) if text}
    if not bold and not {"<", "^"} & set(cells.values()):
        stem.with_suffix(".csv").write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return stem.with_suffix(".csv")
    book = openpyxl.Workbook()
    for (row, col), text in cells.items():
        if text not in ("<", "^"):
            cell = book.active.cell(row, col, text)
            cell.data_type, cell.font = "s", Font(bold=row in bold)
            right = next(it for it in count(col) if cells.get((row, it + 1)) != "<")
            bottom = next(it for it in count(row) if cells.get((it + 1, col)) != "^")
            if (bottom, right) != (row, col):
                book.active.merge_cells(start_row=row, start_column=col, end_row=bottom, end_column=right)
    book.save(stem.with_suffix(".xlsx"))
    return stem.with_suffix(".xlsx")


def by_row(roles: list[str | None]) -> dict[int, str]:
    return {row: "data" if role == "total" else role for row, role in enumerate(roles, 1) if role}


def own(sheet: Sheet, labels: dict[str, Any]) -> Sheet:
    rows = by_row(labels["rows"])
    sheet.tables, sheet.is_made_up = [(*WHOLE_WIDTH, rows)], labels.get("made_up", False)
    sheet.starts = labels.get("starts", [])
    sheet.columns = {col: role for col, role in enumerate(labels.get("columns", []), 1) if role}
    if "parents" in labels:
        sheet.parents = {row: labels["parents"].get(str(row), 0) for row, role in rows.items() if role in ("data", "heading")}
    return sheet


def framed(header: range, last: int) -> dict[int, str]:
    return {row: "header" if row in header else "body" for row in range(header.start, last + 1)}


def ranges(sheet: Sheet, tables: list[dict[str, Any]]) -> Sheet:
    for table in tables:
        left, top, right, bottom = range_boundaries(table["range"])
        ends = [range_boundaries(header)[3] for header in table["headers"]]
        sheet.tables.append((left, right, framed(range(top, min(ends, default=top - 1) + 1), bottom)))
    return sheet


def listed_tables(folder: Path, path: Path) -> Iterator[Sheet]:
    """The sheets of a folder whose labels are in this project, as those in aggrecol.txt are."""
    lines = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    for name, tables in groupby(lines, key=lambda line: line[0]):
        sheet = Sheet((folder.name, name), folder / name)
        for _, area, header, *label_columns in tables:
            left, top, right, bottom = range_boundaries(area)
            sheet.tables.append((left, right, framed(range(top, top if header == "-" else int(header.split(":")[-1]) + 1), bottom)))
            for spans in label_columns:
                ends = [range_boundaries(span) for span in spans.split(",")]
                sheet.columns = {col: "label" if any(end[0] <= col <= end[2] for end in ends) else "figure" for col in range(left, right + 1)}
        yield sheet


def trees(sheet: Sheet, labels: dict[str, Any]) -> Sheet:
    """The labels are of a grid that starts where the workbook has the same texts, below its title."""
    texts = labels["texts"]
    cells = openpyxl.load_workbook(sheet.path, data_only=True).worksheets[0]
    first = next(word(text) for text in texts[0] if word(text))
    top = next((row[0].row for row in cells.iter_rows(min_row=2) if any(word(cell.value).startswith(first) for cell in row)), 3)
    start, figures = min(map(int, labels["left"])), sorted(int(col) + 1 for col in labels["top"])
    sheet.tables = [(*WHOLE_WIDTH, framed(range(top, top + start), top + len(texts) - 1))]

    def is_numeric(col: int) -> bool:
        values = [row[col - 1] for row in texts[start:] if row[col - 1] not in ("", "none")]
        return sum(bool(re.fullmatch(r"[-$]?[\d.,:]+ ?[%a-z]{0,2}", value)) for value in values) * 2 > len(values)

    # The trees were made by heuristics, which take some counts for labels and all later words for values.
    for col in range(1, len(texts[0]) + 1):
        if col in figures and any(re.fullmatch(r"[-$]?[\d.,:]+( ?%)?", row[col - 1]) for row in texts[start:]):
            sheet.columns[col] = "figure"
        elif col < figures[0] and (col == 1 or not is_numeric(col) or all(row[col - 1].endswith(" m") for row in texts[start:])):
            sheet.columns[col] = "label"
    for row, path in labels["left"].items():
        above = [other for other, _ in path if other != int(row)]
        if figures[0] == 2:
            sheet.parents[top + int(row)] = top + above[-1] if above else 0
    return sheet


def word(value: object) -> str:
    text = unicodedata.normalize("NFKC", "" if value is None else str(value))
    return re.sub(r"[\W_]+", "", text).lower()


def digits(value: object) -> str:
    text = f"{value:.8e}".partition("e")[0] if isinstance(value, float) else str(value)
    return re.sub(r"\D", "", text).strip("0")[:8].rstrip("0")


def troy(folder: Path) -> Iterator[Sheet]:
    """Its ground truth gives each figure's labels. A row's parents are the rows above that have those."""
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(folder / "troy.xlsx")
    facts = json.loads((folder / "troy-long.json").read_text())
    for tab, truth in json.loads((folder / "troy.json").read_text()).items():
        (top, bottom), last, figures = truth["header"], truth["last"], truth["columns"]
        sheet = Sheet((folder.name, tab), folder / "troy.xlsx", tab, [(*WHOLE_WIDTH, framed(range(top, bottom + 1), last))])
        sheet.columns = {col: "label" for col in range(1, figures[0])} | {col: "figure" for col in figures}
        rows = {row[0].row: [cell.value for cell in row] for row in book[tab].iter_rows(min_row=bottom + 1, max_row=last)}
        own_words = {row: [word(value) for value in (values[:figures[0] - 1] if any(values[:figures[0] - 1]) else values) if word(value)]
                     for row, values in rows.items()}
        spellings = [set(map(word, label)) for label in facts[tab]["labels"]]
        said: dict[str, list[set[str]]] = {}
        for figure, *labels in facts[tab]["figures"]:
            said.setdefault(digits(figure), []).append(set().union(*(spellings[label] for label in labels)))
        for row, values in rows.items():
            found = [[labels for labels in said.get(digits(values[col - 1]), []) if set(own_words[row]) <= labels]
                     for col in figures if col <= len(values) and re.search(r"\d", str(values[col - 1] or ""))]
            labels = next((sets[0] for sets in found if len(sets) == 1), None)
            if labels is None or len(own_words[row]) != 1:
                continue
            labels, below = labels - set(own_words[row]), row
            for above in range(row - 1, bottom, -1):
                if len(own_words[above]) == 1 and own_words[above][0] in labels:
                    labels.remove(own_words[above][0])
                    sheet.parents.setdefault(below, above)
                    below = above
            sheet.parents.setdefault(below, 0)
        yield sheet
