"""Makes up business sheets whose labels are known by construction: `business.py FOLDER [COUNT]`.

Statistical tables are most of what has been labelled in public. These are the other kinds: lists,
journals, ledgers, statements, cross-tabs and pivot exports, with the titles, forms and notes that
people put around them. To teach the reading a new kind of sheet, add it here.
"""
import csv
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from random import Random

import xlsxwriter

import words

Value = str | int | float


@dataclass
class Row:
    role: str | None
    cells: list[Value]
    bold: bool = False
    indent: int = 0
    parent: "Row | None" = None
    # The first and last index of each run of cells that is merged.
    merges: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Table:
    rows: list[Row]
    # The role of each column, or None for a blank one.
    columns: list[str | None]
    # Whether the rows' parents are labelled.
    has_tree: bool = False
    # The columns at which another table starts. Then nothing else is labelled.
    starts: list[int] = field(default_factory=list)

    def insert_column(self, at: int) -> None:
        self.columns.insert(at, None)
        for row in {id(row): row for row in self.rows if len(row.cells) > at}.values():
            row.cells.insert(at, "")
            row.merges = [(first + (first >= at), last + (last >= at)) for first, last in row.merges]


class Maker(Random):
    def maybe(self, chance: float) -> bool:
        return self.random() < chance

    def some(self, texts: list[str], count: int) -> list[str]:
        return self.sample(texts, count) if count <= len(texts) else self.choices(texts, k=count)

    def length(self) -> int:
        return self.choice([1, 2, 2, 2, 3, 3, 3, 4, 5, 6, 9, 14])

    def day(self) -> Callable[[int], str]:
        form = self.choice(["2026-{m:02}-{d:02}", "2026-{m:02}-{d:02}", "{d:02}/{m:02}/2026", "{d:02}.{m:02}.2026", "{d:02}-{m:02}-2026"])
        return lambda row: form.format(m=1 + row // 9 % 12, d=1 + row % 9 * 3)

    def notation(self) -> Callable[[float], Value]:
        """One way of writing figures."""
        return self.choice([round] * 6 + [lambda x: round(x, 1), lambda x: round(x, 2)] * 2 + [
            lambda x: f"{x:,.0f}", lambda x: f"{x:,.2f}", lambda x: f"£{x:,.2f}", lambda x: f"{x:.2f}".replace(".", ","),
            lambda x: f"{x:,.0f}".replace(",", " "), lambda x: f"{x % 100:.1f}%", lambda x: -round(x, 2)])

    def figures(self) -> Callable[[int], Value]:
        """The values of one column of figures."""
        top, write = self.choice([4, 9, 9, 60, 99, 900, 2500, 9000, 200_000]), self.notation()
        least = self.choice([1, top // 9 + 1])
        gaps = self.choice([[""]] * 2 + [words.MARKS, words.EXCUSES])
        chance, flag = self.choice([0, 0, 0, 0.1, 0.3]), self.choice([""] * 14 + [" (p)", "E", " *"])

        def figure(_: int) -> Value:
            if self.maybe(chance):
                return self.choice(gaps)
            value = write(self.uniform(least, top))
            return f"{value}{flag}" if flag and self.maybe(0.7) else value

        return figure

    def labels(self, is_first: bool) -> tuple[str, Callable[[int], Value]]:
        """The name and the values of one column of labels."""
        start, code, day = self.choice([0, 1, 1, 1, 101, 4711, 20260001]), self.choice(words.CODE_NAMES), self.day()
        year, unit = self.randint(1990, 2022), self.choice(["m", "g", "ml"])
        form = self.choice(["P{}", "#{}", "A{:02}", "H{}", "Q{}, 2002", "3{}-3{}", "{}Q{}", "2001-{:02}"])
        texts = self.some(self.choice([words.PEOPLE, words.PLACES, words.GOODS, words.WORKS, words.ACCOUNTS]), 14)
        kinds: list[tuple[str, Callable[[int], Value]]] = [
            *[(self.choice(words.LABEL_NAMES), lambda row: texts[row % 14])] * (12 if is_first else 5),
            (code, lambda row: start + row), (code, lambda row: f"{self.randint(1, 9999):05}"),
            (self.choice(words.CODE_NAMES[:8]), lambda row: self.randint(1000, 9999)), (code, lambda row: f"r{row + 40}"),
            (self.choice(words.LABEL_NAMES + words.CODE_NAMES), lambda row: form.format(row + 1, row + 3)),
            (self.choice(["Date", "Day", "Datum", "Since"]), day), ("Year", lambda row: year + row)]
        if not is_first:
            kinds += [(self.choice(["Status", "Unit", "Team", "Phone", "kind"]), lambda row: self.choice(words.STATES))] * 3 + [
                (self.choice(["Note", "Remark", "Meaning", "Text"]), lambda row: self.choice(words.PHRASES + [""] * 4)),
                (self.choice(["Comments", "Checked by", "Other"]), lambda row: self.choice(words.STATES + [""] * 200)),
                (self.choice(["Size", "Event", "Pack"]), lambda row: f"{self.choice([100, 200, 400])} {unit}"),
                (self.choice(["Last name", "Owner", "Director"]), lambda row: self.choice(words.SURNAMES)),
                (self.choice(["Year", "Born", "Founded"]), lambda row: self.randint(1950, 2025))]
        return self.choice(kinds)

    def records(self) -> Table:
        """A list: one row for each thing, with columns of any kind."""
        roles = ["label"] * self.choice([1, 1, 1, 2, 2, 3, 4]) + ["figure"] * self.choice([0, 0, 1, 1, 1, 2, 2, 3, 5])
        roles += ["label"] * (len(roles) == 1 or self.maybe(0.2))
        names, makers = self.some(words.FIGURE_NAMES, len(roles)), [self.figures() for _ in roles]
        for index in (index for index, role in enumerate(roles) if role == "label"):
            names[index], makers[index] = self.labels(index == 0)
        if self.maybe(0.06):
            names[self.randrange(len(names))] = ""
        if self.maybe(0.04):
            names = [self.choice(["{}:", "dc:{}"]).format(name) for name in names]
        rows = [Row("data", [make(row) for make in makers]) for row in range(self.length() + 1)]
        for row in rows[2:]:
            if self.maybe(0.06):
                keep = self.randint(1, len(roles) - 1)
                row.cells[keep:] = [""] * (len(roles) - keep)
        if self.maybe(0.18):
            cells = [self.choice(words.WORKS + words.GOODS + words.PLACES), *rows[-1].cells[1:2] * (roles[1] == "label" and self.maybe(0.5))]
            rows += [Row(None, [])] * self.maybe(0.2) + [Row("data", cells)]
        elif "figure" in roles and self.maybe(0.2):
            rows += [Row(None, [])] * self.maybe(0.3) + [self.total(rows, roles, self.choice(words.TOTALS + [""]))]
        if len(rows) > 4 and self.maybe(0.12):
            rows.insert(self.randint(2, len(rows) - 2), Row(None, []))
        has_header = "figure" not in roles or len(rows) < 3 or self.maybe(0.93)
        header = [Row("header", list(names))] * has_header
        if has_header and len(roles) > 3 and self.maybe(0.08):
            at = self.randint(1, len(roles) - 2)
            header.append(Row("header", [""] * at + names[at:at + 2]))
            header[0].cells[at:at + 2] = [self.choice(words.GROUP_NAMES + ["Contact", "Address"]), ""]
        return Table(header + rows, list(roles))

    def total(self, rows: list[Row], roles: list[str] | list[str | None], label: str, at: int = 0) -> Row:
        def column(index: int) -> list[Value]:
            return [row.cells[index] for row in rows if index < len(row.cells)]

        cells: list[Value] = [round(sum(it for it in column(index) if not isinstance(it, str)), 2) if role == "figure" else ""
                              for index, role in enumerate(roles)]
        cells[at] = label
        return Row("data", cells, bold=self.maybe(0.5))

    def series(self, count: int) -> list[Value]:
        """Names for columns that hold the same thing."""
        year, day = self.randint(1995, 2024), self.day()
        return self.choice([
            [year + n for n in range(count)], [year + n for n in range(count)], [year + 9 - n for n in range(count)],
            [f"{year + n}年" for n in range(count)], [words.MONTHS[n % 12] for n in range(count)], [f"Q{n + 1}" for n in range(count)],
            [day(n) for n in range(count)], *[self.some(words.FIGURE_NAMES, count)] * 4, *[self.some(words.KINDS, count)] * 2,
            *[[n + 1 for n in range(count)], [18 + n * n + 6 * n for n in range(count)]] * (count > 2)])

    def crosstab(self) -> Table:
        """Labels down the side, and a header of one to three rows over the figures."""
        labels, groups = self.choice([1, 1, 1, 2]), self.choice([1, 1, 1, 2, 2, 3])
        inner = self.series(self.randint(1 if groups == 1 else 2, 5 if groups == 1 else 3))
        has_flags = groups == 1 and self.maybe(0.1)
        roles: list[str | None] = ["label"] * labels + ["figure", "flag"][:1 + has_flags] * (groups * len(inner))
        corner: list[Value] = self.some(words.LABEL_NAMES, labels) if self.maybe(0.8) else [""] * labels
        names = [cell for name in inner * groups for cell in [name, ""][:1 + has_flags]]
        header, blank, width = [Row("header", corner + names)], [""] * labels, len(inner)
        if groups > 1 or (not has_flags and self.maybe(0.2)):
            upper = Row("header", blank + [cell for name in self.some(words.GROUP_NAMES, groups) for cell in [name] + [""] * (width - 1)])
            if self.maybe(0.5):
                upper.merges = [(labels + n * width, labels + n * width + width - 1) for n in range(groups) if width > 1]
            if self.maybe(0.5):
                upper.cells[:labels], header[0].cells[:labels] = corner, blank
            header = [upper] + [Row(None, [])] * self.choice([0] * 14 + [1, 2]) + header
        lower = self.choice([None] * 12 + ["units", "units", "numbers", "dates", "names"])
        if lower and not has_flags:
            count, number = len(names), self.choice(["({})", "({})", "{}"] if len(names) > 2 else ["({})"])
            header.append(Row("header", {
                "units": [self.choice(["", "", "", "Unit"])] + blank[1:] + self.choice([self.choices(words.UNITS, k=count), [self.choice(words.UNITS)] * count]),
                "numbers": self.choice([blank, ["甲"] * labels]) + [number.format(n + 1) for n in range(count)],
                "dates": ["Week ended"] + blank[1:] + list(map(self.day(), range(count))),
                "names": self.some(words.LABEL_NAMES, labels)}[lower]))
            if lower == "names":
                for row in header[:-1]:
                    row.cells[:labels] = blank[1:] + [self.choice(["Year", "Month"]) * (labels > 1)] if row.cells else []
        figure, rows = self.figures(), []
        # The later rounds of a contest, or the months to come, have an excuse in place of most figures.
        late, excuse = self.choice([99] * 7 + [self.randint(2, 5)]), self.choice(words.EXCUSES + words.MARKS)
        # The smallest place may have too few cases for most of its figures.
        is_unreliable = len(names) > 2 and len(excuse) < 3 and self.maybe(0.2)
        places, style = self.choice([words.PLACES, words.GOODS]), self.choice(["plain"] * 3 + ["headings"]) if labels == 1 else "groups"
        for section in self.some(words.SECTIONS, 1 if style == "plain" else self.randint(2, 3)):
            rows += [Row("heading", [section], bold=self.maybe(0.5))] * (style == "headings")
            for nth, place in enumerate(self.some(places, max(2, self.length() // (1 if style == "plain" else 2)))):
                values = [figure(0) if role == "figure" else self.choice(["e", "p", "b", "", ""]) for role in roles[labels:]]
                values[late:] = [excuse if self.maybe(0.8) and not has_flags else value for value in values[late:]]
                values[0] = excuse if is_unreliable and self.maybe(0.75) else values[0]
                values = [self.choice(words.MARKS)] * len(values) if self.maybe(0.03) and not has_flags else values
                rows.append(Row("data", [section * (nth == 0), place][-labels:] + values))
        if self.maybe(0.3):
            rows.insert(self.choice([0, len(rows), len(rows)]), self.total(rows, roles, self.choice(words.TOTALS)))
        return Table(header + [Row(None, [])] * self.maybe(0.1) + rows, roles)

    def journal(self) -> Table:
        """Each entry gives its number and its date once, and may end in a row of sums with no label."""
        kept = [self.maybe(0.7), self.maybe(0.7), True, self.maybe(0.7), True, self.maybe(0.3), True, True]
        names: list[Value] = [self.choice(["Trans", "Entry", "No."]), "Type", "Date", self.choice(["Num", "Ref", "Voucher", "Doc no"]),
                              "Account", "Memo", *self.choice([["Debit", "Credit"], ["Soll", "Haben"], ["In", "Out"]])]
        rows, day, has_sums = [Row("header", names)], self.day(), self.maybe(0.6)
        for entry in range(self.randint(2, 6)):
            parts = [round(self.uniform(5, 900), self.choice([0, 2])) for _ in range(self.randint(1, 3))]
            whole = round(sum(parts), 2)
            rows.append(Row("data", [entry + 1, self.choice(words.ENTRIES), day(entry), self.choice([501 + entry, ""]), "Bank",
                                     self.choice(words.PHRASES), *self.sample([whole, ""], 2)]))
            is_debit = rows[-1].cells[-1] != ""
            rows += [Row("data", [""] * 4 + [self.choice(words.ACCOUNTS), ""] + ([part, ""] if is_debit else ["", part])) for part in parts]
            rows += [Row("data", [""] * 6 + [whole, whole])] * has_sums + [Row(None, [])] * self.maybe(0.2)
        for row in rows:
            row.cells = [cell for cell, keep in zip(row.cells, kept) if keep]
        roles: list[str | None] = ["label"] * sum(kept[:6]) + ["figure"] * 2
        return Table(rows + [self.total(rows[1:], roles, "TOTAL")] * self.maybe(0.6), roles)

    def ledger(self) -> Table:
        """Accounts in staggered columns, each with its entries and its total."""
        depth, day = self.randint(1, 3), self.day()
        roles: list[str | None] = ["label"] * (depth + 2) + ["figure"] * self.randint(1, 2)
        rows = [Row("header", [""] * depth + ["Type", "Date", "Amount", "Balance"][:len(roles) - depth])]

        def account(level: int, name: str) -> list[Row]:
            rows.append(Row("heading", [""] * level + [name], bold=True))
            if level + 1 < depth and self.maybe(0.7):
                entries = [row for inner in self.some(words.ACCOUNTS, self.randint(1, 3)) for row in account(level + 1, inner)]
            else:
                entries = [Row("data", [""] * depth + [self.choice(words.ENTRIES), day(n)] + [self.randint(5, 2000) for _ in roles[depth + 2:]])
                           for n in range(self.randint(1, 4))]
                rows.extend(entries)
            rows.append(self.total(entries, roles, f"Total {name}", level))
            return entries

        entries = [row for name in self.some(words.SECTIONS, self.randint(2, 3)) for row in account(0, name)]
        return Table(rows + [self.total(entries, roles, "TOTAL")] * self.maybe(0.7), roles)

    def statement(self) -> Table:
        """Sections of accounts in one column. Its levels show in one way, and its totals stand on one side."""
        count, top = self.choice([1, 1, 2, 2, 3]), self.choice([40, 900, 9000, 90_000])
        roles: list[str | None] = ["label"] + ["figure"] * count
        rows = [Row("header", [self.choice(words.LABEL_NAMES + [""] * 9), *self.series(count)])] * self.maybe(0.85)
        has_figures = self.maybe(0.4)
        sign = self.choice(["spaces", "spaces", "spaces", "indent", "dots", "dashes", "bold", "capitals", "numbers", "none", "none"])
        closer = None if has_figures else self.choice([None, None, "Total {}", "Total {}", "Subtotal", "{} total"])
        is_indented = sign in ("spaces", "indent", "dots", "dashes")
        step, is_closer_inside, has_gaps = self.choice([1, 2, 2, 4, 4, 5]), self.maybe(0.4), self.maybe(0.3)
        is_bold, is_shouted = self.maybe(0.7), is_indented and self.maybe(0.2)
        is_closer_halfway = sign == "spaces" and step > 3 and not is_closer_inside
        colon, lead = self.choice(["", "", ":"]) * (not has_figures), {"spaces": " " * step, "dots": "." * step, "dashes": "- "}.get(sign, "")

        def line(role: str, name: str, level: int, parent: Row | None, cells: list[Value]) -> Row:
            rows.append(Row(role, [lead * level + (name.upper() if is_shouted else name), *cells], indent=level * (sign == "indent"), parent=parent))
            return rows[-1]

        def section(name: str, level: int, parent: Row | None, number: str) -> list[Row]:
            name = name.upper() if sign == "capitals" else f"{number}. {name}" if sign == "numbers" else name
            head, leaves = line("data" if has_figures else "heading", name + colon, level, parent, []), []
            head.bold = sign == "bold" or (is_indented and step > 3 and is_bold)
            for nth, inner in enumerate(self.some(words.ACCOUNTS, self.randint(1 + has_figures, self.choice([4, 4, 7]))), 1):
                if is_indented and level == 0 and self.maybe(0.2):
                    leaves += section(inner, 1, head, "")
                else:
                    inner = f"{number}.{nth} {inner}" if sign == "numbers" else inner
                    leaves.append(line("data", inner, level + 1, head, [self.randint(top // 9, top) for _ in range(count)]))
            sums = self.total(leaves, roles, "").cells[1:]
            head.cells += sums * has_figures
            if closer:
                line("data", " " * is_closer_halfway * 2 + closer.format(name), level + is_closer_inside, head, sums).bold = head.bold
            rows.extend([Row(None, [])] * (has_gaps and level == 0))
            if closer and level == 0 and self.maybe(0.6 if is_closer_halfway else 0.15):
                for loose in self.some(words.ACCOUNTS, self.randint(1, 3)):
                    leaves.append(line("data", loose, is_closer_halfway, None, [self.randint(top // 9, top) for _ in range(count)]))
            return leaves

        first = len(rows)
        leaves = [row for nth, name in enumerate(self.some(words.SECTIONS, self.randint(2, 4)), 1) for row in section(name, 0, None, str(nth))]
        if self.maybe(0.5):
            total = self.total(leaves, roles, self.choice(["Total", "Total", "TOTAL", "Grand total"] + ["Net result"] * bool(closer)))
            total.bold = sign == "bold"
            rows.insert(first if has_figures and self.maybe(0.3) else len(rows), total)
        if sign == "spaces" and step > 1 and self.maybe(0.4):
            is_wider = self.maybe(0.5)
            for row in self.sample(leaves, 1 + len(leaves) // 6):
                row.cells[0] = f" {row.cells[0]}" if is_wider else str(row.cells[0]).removeprefix(" ")
        return Table(rows, roles, has_tree=True)

    def classification(self) -> Table:
        """A tree of several levels that only its indents show. A parent may be a sum, or a rate like its rows."""
        count, lead, are_sums = self.randint(1, 3), self.choice([".", ".", " ", "  ", "   "]), self.maybe(0.4)
        roles: list[str | None] = ["label"] + ["figure"] * count
        rows, deepest = [Row("header", [self.choice(words.LABEL_NAMES), *self.series(count)])], self.randint(2, 4)
        # The outermost level may be shown by bold alone.
        is_bold_first = lead != "." and self.maybe(0.5)

        def branch(level: int, parent: Row | None) -> Row:
            row = Row("data", [lead * (level - is_bold_first) + self.choice(words.ACCOUNTS + words.PLACES), *(self.randint(10, 9000) for _ in range(count))], parent=parent)
            rows.append(row)
            if level < deepest and (level < 2 or self.maybe(0.5)) and len(rows) < 40:
                children = [branch(level + 1, row) for _ in range(self.randint(2, 3))]
                row.cells[1:] = self.total(children, roles, "").cells[1:] if are_sums else row.cells[1:]
                row.bold = level == 0 and (is_bold_first or self.maybe(0.5))
            return row

        for _ in range(self.randint(1, 2)):
            branch(0, None)
        return Table(rows, roles, has_tree=True)

    def results(self) -> Table:
        """A statement with no indents and no looks. Totals end its sections, and results and ratios stand between them."""
        count, top = self.randint(1, 4), self.choice([900, 9000, 90_000])
        roles: list[str | None] = ["label"] + ["figure"] * count
        rows = [Row("header", [self.choice(words.LABEL_NAMES + [""] * 9), *self.series(count)])]

        def lines(names: list[str], number: int, parent: Row | None, size: int = top) -> list[Row]:
            rows.extend(Row("data", [name, *(self.randint(size // 9, size) for _ in range(count))], parent=parent) for name in self.some(names, number))
            return rows[len(rows) - number:]

        left, outer, has_gaps, colon = rows[0], None, self.maybe(0.5), self.choice(["", ":"])
        for nth, name in enumerate(self.some(words.SECTIONS, self.randint(2, 5))):
            head = Row("heading", [name + colon], parent=outer) if self.maybe(0.8) else None
            if head and nth == 0 and self.maybe(0.15):
                outer = head.parent = Row("heading", [self.choice(words.SECTIONS).upper()])
                rows.append(outer)
            rows += [head] if head else []
            parts = lines(words.ACCOUNTS, self.randint(2, 6), head or outer)
            rows.append(self.total(parts, roles, self.choice([f"Total {name.lower()}", f"TOTAL {name.upper()}", "Subtotal", "Total"])))
            rows[-1].parent, rows[-1].bold = head or outer, False
            if self.maybe(0.1):
                rows[-1].cells[1:] = [int(float(value) * self.uniform(0.9, 1.3)) for value in rows[-1].cells[1:]]
            total = rows[-1]
            rows += [Row(None, [])] * has_gaps
            if nth > 0 and self.maybe(0.4):
                rows.append(Row("data", [self.choice(words.RESULTS[:4]), *(float(a) - float(b) for a, b in zip(left.cells[1:], total.cells[1:]))], parent=outer))
            left = rows[-1] if rows[-1].cells else total
            if lines(words.RESULTS, self.choice([0, 0, 1, 1, 2, 3]), outer, self.choice([top, top, 90])):
                rows += [Row(None, [])] * has_gaps
        return Table(rows, roles, has_tree=True)

    def flat(self) -> Table:
        """Rows that do not nest, although some stand out or lack their figures."""
        count = self.randint(1, 3)
        roles: list[str | None] = ["label"] + ["figure"] * count
        rows = [Row("data", [name, *(self.randint(1, 900) for _ in range(count))])
                for name in self.some(self.choice([words.PLACES, words.GOODS, words.ACCOUNTS]), self.randint(4, 12))]
        for row in self.sample(rows, 1):
            match self.choice(["bare", "bare", "capitals", "slip", "slip", "sum"]):
                case "bare" if row is not rows[0]: row.cells[1:] = []
                case "sum": row.cells[1:] = self.total(rows[rows.index(row) + 1:][:2], roles, "").cells[1:] if row in rows[:-2] and len(rows) > 7 else row.cells[1:]
                case "capitals": row.cells[0] = self.choice(["USA", "IBM", "HQ WEST"])
                case "slip": row.cells[0] = f" {row.cells[0]}"
        if self.maybe(0.15):
            for row in self.sample(rows[1:], len(rows) // 3):
                row.cells[1:] = []
        if self.maybe(0.7):
            total = self.total(rows, roles, self.choice(words.TOTALS + ["The whole country", "All towns", "Total of sales", "World"] * 2))
            at = self.choice([0, len(rows)])
            total.bold &= at > 0 or total.cells[0] in words.TOTALS
            rows.insert(at, total)
        return Table([Row("header", [self.choice(words.LABEL_NAMES), *self.series(count)]), *rows], roles, has_tree=True)

    def spaced(self, table: Table) -> None:
        """Puts blank columns into a table, except where it would look like two: between figures and further names."""
        roles = table.columns
        places = [at for at in range(1, len(roles)) if roles[at] == "figure" or (roles[at] == "label" and not ("figure" in roles[:at] and "figure" in roles[at:]))]
        for at in sorted(self.sample(places, min(len(places), self.choice([1, 1, 2, 9]))), reverse=True):
            table.insert_column(at)
        if places and len(table.rows) > 3 and not table.has_tree and self.maybe(0.25):
            del table.rows[-1].cells[max(2, table.columns.index(None) if None in table.columns else 0):]

    def with_figures(self, table: Table) -> Table:
        """A copy of a table whose first row is its header, with some more columns."""
        names, figure = self.some(words.FIGURE_NAMES, self.randint(1 if table.columns else 2, 3)), self.figures()
        rows = [Row(row.role, [*row.cells, *(map(figure, range(len(names))) if nth else names)]) for nth, row in enumerate(table.rows)]
        return Table(rows, [*table.columns, *["figure"] * len(names)])

    def side_by_side(self) -> Table:
        """Two tables with a blank column between them. They may touch if the second starts far down, or goes on with the first."""
        left, right = (self.choice([self.records, self.records, self.crosstab])() for _ in range(2))
        way, gap, offset = self.choice(["apart"] * 5 + ["even", "even", "again", "late", "keyed"]), self.choice([1, 1, 2]), self.choice([0] * 5 + [1, 2, 4])
        have_figures = all("figure" in table.columns for table in (left, right))
        data = [row for row in left.rows if row.role == "data"]
        if way == "again":
            header = [row for row in left.rows if row.role == "header"]
            right, gap, offset = Table(header + data[len(data) // 2 + 1:], left.columns), self.choice([0, 1]), 0
            left.rows = header + data[:len(data) // 2 + 1]
        elif way == "even" and have_figures:
            left.rows, right.rows, offset = left.rows[:len(right.rows)], right.rows[:len(left.rows)], 0
            for row, name in zip(right.rows[1:], self.some(words.PEOPLE + words.PLACES, len(right.rows))):
                row.cells[:1] = [name] * bool(row.cells)
        elif way == "keyed":
            left, offset = Table([Row("header", [self.choice(words.CODE_NAMES + words.LABEL_NAMES)])], ["label"]), 0
            left.rows += [Row("data", [key]) for key in map(self.labels(True)[1], range(self.length() + 2))]
            left, right = (self.with_figures(left) for _ in range(2))
        elif way == "late" or self.maybe(0.2):
            right = self.with_figures(Table([Row(None, []) for _ in right.rows], [])) if way == "late" and self.maybe(0.5) else right
            left.rows += data * (20 // len(data))
            gap, offset = (0, self.randint(8, 12)) if way == "late" and have_figures else (gap, offset)
            left.rows = left.rows[:offset + len(right.rows)] if gap == 0 and self.maybe(0.4) else left.rows
        is_plain = way == "keyed" or (way == "even" and have_figures) or abs(len(left.rows) - offset - len(right.rows)) > (0 if have_figures else 1) or offset > 1
        if len(right.rows) < 3 or len(left.rows) < offset + 2 or not (is_plain or (way == "again" and header)):
            return self.side_by_side()
        width, rows = len(left.columns) + gap, []
        for one, other in zip_longest(left.rows, [Row(None, [])] * offset + right.rows, fillvalue=Row(None, [])):
            rows.append(Row(None, [*one.cells, *[""] * (width - len(one.cells)), *other.cells]))
        return Table(self.title(width) * self.maybe(0.3) + rows, [], starts=[width + 1])

    def title(self, width: int) -> list[Row]:
        """A name, some lines about it, and perhaps a form of a few fields."""
        rows = [Row("title", [self.choice(words.TITLES)], bold=True, merges=[(0, width - 1)] * self.maybe(0.3))] * self.maybe(0.9)
        for text in self.some(words.SUBTITLES, self.choice([0, 0, 0, 1, 1, 2])):
            at = self.choice([0, 0, 0, width - 1])
            rows.append(Row("title", [self.choice(["", "2022年", "May"])] * (at > 0) + [""] * (at - 1) + [text]))
        if self.maybe(0.2):
            rows += [Row(None, [])] * (bool(rows) and self.maybe(0.4))
            for name in self.some(words.FIELDS, self.randint(1, 4)):
                rows.append(Row("title", [name, self.choice([12345678, 100, 2019, "May", "EUR", "J. Smith", "Payments", "2026-03-31"])]))
            return rows + [Row(None, [])] * (width < 3 or self.maybe(0.7))
        return rows + [Row(None, [])] * self.choice([0, 0, 1, 1, 1, 2]) * bool(rows)

    def notes(self, width: int, is_of_text: bool) -> list[Row]:
        """Below a table of text, only a gap shows that a plain line is a note."""
        texts = [self.choice(words.WIDE_NOTES)[:width] if self.maybe(0.15) else [self.choice(words.NOTES)] for _ in range(self.choice([1, 1, 2, 3]))]
        if self.maybe(0.1) and not is_of_text:
            texts = [[str(number), self.choice(words.PHRASES).capitalize() + "."] for number in range(1, self.randint(2, 5))] + texts[1:]
        has_gap = self.maybe(0.6) or (is_of_text and (len(texts[0]) > 1 or not texts[0][0].startswith(("Source", "Note", "*"))))
        return [Row(None, [])] * has_gap + [Row("note", list(cells)) for cells in texts]

    def sheet(self) -> Table:
        kinds = [self.records] * 8 + [self.crosstab] * 5 + [self.statement] * 5 + [self.flat, self.results] * 2 + [self.journal, self.ledger, self.classification]
        if self.maybe(0.15):
            return self.side_by_side()
        table = self.choice(kinds)()
        if self.maybe(0.2 if "figure" in table.columns else 0.4):
            self.spaced(table)
        width, is_report = len(table.columns), self.maybe(0.55)
        data = [row for row in table.rows if row.role == "data"]
        if len(data) > 2 and not table.has_tree and self.maybe(0.06):
            row = self.choice(table.rows[:4] + data)
            row.cells = [*row.cells, *[""] * (width + 1 - len(row.cells)), self.choice(words.PHRASES)] if row.cells else []
            table.columns += [None, "note"]
        title = self.title(width) * is_report
        if title and self.maybe(0.2):
            title[0].cells, title[0].merges = [*title[0].cells[:1], *[""] * (width - 2), "Page 1"], []
        table.rows = title + table.rows
        if table.columns[1:2] == ["label"] and "figure" in table.columns[3:] and self.maybe(0.15):
            table.rows += [Row(None, []), Row("note", [self.choice(["Closing balance", "Rows:", "Records", "Checksum"]), self.figures()(0)])]
        elif self.maybe(0.55 if is_report else 0.1):
            table.rows += self.notes(width, "figure" not in table.columns)
        for _ in range(self.choice([0] * 9 + [1, 1, 2]) * (len(data) > 1)):
            other = self.choice([self.records, self.crosstab])()
            is_next_page = self.maybe(0.35)
            if is_next_page:
                other = Table([Row(row.role, list(row.cells)) for row in table.rows if row.role in ("header", "data")][:6], list(table.columns))
            if other.rows[0].role == "header" and len(other.rows) > 2:
                can_touch = ("figure" in other.columns[1:2] or (is_next_page and bool(title))) and "figure" in table.columns and len(other.columns) > 2
                gap = [Row(None, [])] * self.choice([1, 1, 1, 2] + [0] * can_touch)
                again = [Row(row.role, [cell if cell != "Page 1" else "Page 2" for cell in row.cells]) for row in title]
                table = Table(table.rows + gap + (again if is_next_page and self.maybe(0.7) else self.title(len(other.columns)) * self.maybe(0.4)) + other.rows, [])
        if self.maybe(0.08):
            table.insert_column(0)
        return table


def write_workbook(path: Path, table: Table, maker: Maker) -> None:
    is_header_bold, has_rules, is_filled = maker.maybe(0.7), maker.maybe(0.4), maker.maybe(0.3)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(table.rows):
            is_header = row.role == "header"
            style = {"bold": row.bold or (is_header and is_header_bold), "indent": row.indent, "bottom": int(is_header and has_rules)}
            look = book.add_format(style | ({"bg_color": "#DDE5F0"} if is_header and is_filled else {}))
            for first, last in row.merges:
                if first < last:
                    sheet.merge_range(number, first, number, last, "", look)
            for col, value in enumerate(row.cells):
                if value != "":
                    (sheet.write_string if isinstance(value, str) else sheet.write_number)(number, col, value, look)


def main(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = {}
    for seed in range(count):
        maker = Maker(seed)
        table = maker.sheet()
        needs_looks = table.has_tree and any(row.indent or (row.bold and row.parent is None and row.role != "title") for row in table.rows)
        name = f"{seed}.xlsx" if needs_looks or maker.maybe(0.25) else f"{seed}.csv"
        if name.endswith("xlsx"):
            write_workbook(folder / name, table, maker)
        else:
            width = max(len(row.cells) for row in table.rows)
            with open(folder / name, "w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(row.cells + [""] * (width - len(row.cells)) for row in table.rows)
        numbers = {id(row): number for number, row in enumerate(table.rows, 1)}
        parents = {numbers[id(row)]: numbers[id(row.parent)] for row in table.rows if row.parent}
        roles = {"rows": [row.role for row in table.rows], "columns": table.columns} | ({"parents": parents} if table.has_tree else {})
        labels[name] = {"made_up": True} | ({"rows": [], "starts": table.starts} if table.starts else roles)
    (folder / "labels.json").write_text(json.dumps(labels))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 3000)
