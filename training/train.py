"""Learns the weights of the reading from folders of labelled sheets. docs/internals/training.md has the method.

cellog itself works out the signs (`reading --signs`), so that they are defined in one place.
"""
import argparse
import os
import subprocess
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy
import pycrfsuite
from openpyxl.utils import get_column_letter

import labels
from labels import Sheet

HERE = Path(__file__).parent
ROW_STATES = ["title", "header", "tier", "data", "heading", "note"]
COLUMN_STATES = ["label", "figure", "flag", "note"]
# A sign gets a weight only if so many sheets have it, and a word only if twice as many do.
FEWEST_SHEETS = 4
# Of a longer run of rows of data, only so many at each end are learned from.
RUN_ENDS = 4
# A made-up sheet counts once. A real one, and one of examples.txt, count so many times. Few real sheets have a tree, so that counts more.
REAL_COUNTS, EXAMPLE_COUNTS, REAL_TREE_COUNTS = 3, 10, 7
# What a weight of a chain costs by its size and by its square, and what one of a choice costs by its square.
SIZE_PENALTY, SQUARE_PENALTY, CHOICE_PENALTY = 0.3, 0.5, 1.5

Signs = list[str]
# Something that is scored: the numbers that say where it is, and its signs.
Scored = tuple[list[int], Signs]
Weights = dict[str, list[float]]


@dataclass
class Example:
    """A sequence of rows or columns with their states, or the places for one row with the right one first."""
    sheet: tuple[str, str]
    items: list[Signs]
    states: list[str]


class Cellog:
    def __init__(self, program: str, scratch: Path) -> None:
        self.program, self.scratch = program, scratch

    def run(self, sheet: Sheet, commands: list[str], weights: Path | None = None) -> str:
        tab = ["--sheet", sheet.tab] if sheet.tab else []
        delimiter = ["--delimiter", ","] if sheet.path.suffix == ".csv" else []
        env = os.environ | ({"CELLOG_WEIGHTS": str(weights)} if weights else {})
        command = [self.program, str(sheet.path), *tab, *delimiter, "--accept", "--keep-going"]
        return subprocess.run(command, input="\n".join(commands), capture_output=True, text=True, env=env, check=False).stdout

    def signs(self, sheet: Sheet, roles: list[str], weights: Path | None) -> dict[str, list[Scored]]:
        """All that is scored, by its kind: cut, row, column or parent."""
        scored = defaultdict(list)
        for subject, *signs in (line.split("\t") for line in self.run(sheet, [*roles, "reading --signs"], weights).splitlines()):
            if signs:
                kind, *numbers = subject.split()
                scored[kind].append((list(map(int, numbers)), signs))
        return scored

    def as_text(self, sheet: Sheet) -> Sheet:
        """The sheet as a CSV file would have it, with no look and no merges, and so no tree."""
        path = self.scratch / f"{'-'.join(sheet.name)}.csv"
        self.run(sheet, ["UNMERGE all", f'export "{path}" --verbatim --force'])
        return replace(sheet, path=path, tab=None, parents={})


def cut_examples(sheet: Sheet, scored: list[Scored]) -> Iterator[Example]:
    """To cut is one choice, and not to cut is the other, which has no signs."""
    for (col, top, bottom), signs in scored:
        tables = [(left, right) for left, right, rows in sheet.tables if any(top <= row <= bottom for row in rows)]
        is_between = any(right < col for _, right in tables) and any(left >= col for left, _ in tables)
        if any(left < col <= right for left, right in tables) or (sheet.starts and col not in sheet.starts):
            yield Example(sheet.name, [[], signs], [])
        elif is_between or col in sheet.starts:
            yield Example(sheet.name, [signs, []], [])


def row_examples(sheet: Sheet, scored: list[Scored]) -> Iterator[Example]:
    seen: dict[int, list[range]] = {}
    for (left, right), lines in groupby(scored, key=lambda line: line[0][1:]):
        # A region that is cut again comes again, and is left out.
        rows = [(numbers[0], signs) for numbers, signs in lines if not any(left in cols for cols in seen.get(numbers[0], []))]
        roles: dict[int, str] = {}
        for first, last, table in sorted(sheet.tables, key=lambda table: table[1] - table[0]):
            roles |= table if first <= right and left <= last else {}
        for row, _ in rows:
            seen.setdefault(row, []).append(range(left, right + 1))
        # Some corpora leave small tables unlabelled, and those are no titles or notes.
        rows = [(row, signs) for row, signs in rows if row in roles or not ("row is=Figures" in signs and {"row width=4", "row width=8"} & set(signs))]
        states: list[str] = []
        for row, signs in rows:
            before = states[-1] if states else "title"
            role = roles.get(row)
            if role == "body":
                role = role_in_body(set(signs), before)
            elif role == "header" and before in ("header", "tier"):
                role = "tier"
            elif role is None:
                goes_on = before != "title" and "row gap-above=0" in signs
                role = "note" if goes_on or row > max(roles, default=0) else "title"
            states.append(role)
        if "data" in states:
            kept = [index for index in range(len(rows)) if index < RUN_ENDS or set(states[index - RUN_ENDS:index + RUN_ENDS + 1]) != {"data"}
                    or index + RUN_ENDS >= len(rows) or "row is=Figures" not in rows[index][1]]
            yield Example(sheet.name, [rows[index][1] for index in kept], [states[index] for index in kept])


def role_in_body(signs: set[str], before: str) -> str:
    """A unit over the figures is the last row of the header, unless other such rows follow it."""
    is_over_figures = "row down-start=figures" in signs
    if "row is=Lone" not in signs or "row first-Figure=all" in signs or ({"row first-Year=all", "row first-Date=all"} & signs and not is_over_figures):
        return "data"
    is_unit = is_over_figures and "row like-headings" not in signs
    return "tier" if is_unit and before in ("header", "tier") else "heading"


def corrections(sheet: Sheet) -> list[str]:
    """The steps that make cellog read the sheet as it is labelled, so that it scores the right things."""
    rows = sheet.tables[0][2]
    first = min(sheet.parents, default=0)
    steps = [f"ROLE ROW {row} {role}" for row, role in rows.items() if role in ("title", "header", "note")]
    steps += [f"ROLE ROW 1:{min(rows) - 1} title"] * (min(rows) > 1) + [f"ROLE ROW {max(rows) + 1}: note"]
    steps += [f"ROLE COL {get_column_letter(col)} {role}" for col, role in sheet.columns.items() if role != "flag"]
    # The first row is left free, since it may be a unit that belongs to the header.
    return steps + [f"ROLE ROW {row} " + (f"under {parent}" if parent else "top") for row, parent in sheet.parents.items() if row != first]


def column_examples(sheet: Sheet, scored: list[Scored]) -> Iterator[Example]:
    known = [(signs, sheet.columns[numbers[0]]) for numbers, signs in scored if numbers[0] in sheet.columns]
    if known and len({tuple(numbers[1:]) for numbers, _ in scored}) == 1:
        yield Example(sheet.name, [signs for signs, _ in known], [role for _, role in known])


def level_examples(sheet: Sheet, scored: list[Scored]) -> Iterator[Example]:
    first = min(sheet.parents, default=0)
    is_first_in_tree = any(numbers[1] == first for numbers, _ in scored)
    for row, lines in groupby(scored, key=lambda line: line[0][0]):
        places = {numbers[1]: signs for numbers, signs in lines}
        parent = sheet.parents.get(row)
        parent = 0 if parent == first and not is_first_in_tree else parent
        if parent in places:
            yield Example(sheet.name, [places.pop(parent), *places.values()], [])


def common_signs(examples: list[Example]) -> set[str]:
    by_sheet: dict[tuple[str, str], set[str]] = {}
    for example in examples:
        by_sheet.setdefault(example.sheet, set()).update(*example.items)
    counts = Counter(sign for signs in by_sheet.values() for sign in signs)
    return {sign for sign, count in counts.items() if count >= FEWEST_SHEETS * (2 if " word=" in sign else 1)}


def learn_sequences(examples: list[Example], states: list[str], context: str, scratch: Path) -> Weights:
    """A conditional random field. The first penalty drops the signs that tell little."""
    trainer, common = pycrfsuite.Trainer(verbose=False), common_signs(examples)
    trainer.set_params({"c1": SIZE_PENALTY, "c2": SQUARE_PENALTY, "max_iterations": 80, "feature.possible_states": True})
    for example in examples:
        trainer.append([[sign for sign in item if sign in common] for item in example.items], example.states)
    trainer.train(str(scratch / "model"))
    with pycrfsuite.Tagger().open(str(scratch / "model")) as tagger:
        learned = tagger.info()
    weights: Weights = {}
    transitions = {(f"{context} {before}", state): weight for (before, state), weight in learned.transitions.items()}
    for (sign, state), weight in (learned.state_features | transitions).items():
        weights.setdefault(sign, [0.0] * len(states))[states.index(state)] = weight
    return weights


def learn_choices(examples: list[Example]) -> Weights:
    """A conditional logit, by gradient steps that are scaled for each sign."""
    rounds = 200
    names = sorted(common_signs(examples))
    numbers = {sign: number for number, sign in enumerate(names)}
    places = [[numbers[sign] for sign in item if sign in numbers] for example in examples for item in example.items]
    signs, place_of = numpy.concatenate(places).astype(int), numpy.repeat(range(len(places)), list(map(len, places)))
    example_of = numpy.repeat(range(len(examples)), [len(example.items) for example in examples])
    is_right = numpy.diff(example_of, prepend=-1)
    weights, steps = numpy.zeros(len(names)), numpy.full(len(names), 1e-6)
    for _ in range(rounds):
        odds = numpy.exp(numpy.bincount(place_of, weights[signs], len(places)))
        errors = odds / numpy.bincount(example_of, odds)[example_of] - is_right
        gradient = numpy.bincount(signs, errors[place_of], len(names)) + CHOICE_PENALTY * weights
        steps += gradient ** 2
        weights -= 0.5 * gradient / numpy.sqrt(steps)
    return {sign: [weight] for sign, weight in zip(names, weights)}


def learn(examples: dict[str, list[Example]], scratch: Path) -> Weights:
    return (learn_choices(examples["cuts"]) | learn_sequences(examples["rows"], ROW_STATES, "row.after", scratch)
            | learn_sequences(examples["columns"], COLUMN_STATES, "column.after", scratch) | learn_choices(examples["levels"]))


def write(weights: Weights, path: Path) -> None:
    lines = ["# Made by training/train.py, which docs/internals/training.md describes with the sheets that it learned from.",
             "# A context, a sign, and its weight for each state, in hundredths."]
    for sign, values in sorted(weights.items()):
        if max(map(abs, values)) >= 0.08:
            lines.append("\t".join([*sign.split(" ", 1), *(str(round(value * 100)) for value in values)]))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def fold_of(sheet: tuple[str, str], folds: int) -> int:
    return zlib.crc32("/".join(sheet).encode()) % folds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cellog", default="target/release/cellog", help="the program that works out the signs")
    parser.add_argument("--output", type=Path, default=Path("src/reading/weights.tsv"))
    parser.add_argument("--folds", type=int, default=0, help="also write OUTPUT.0, OUTPUT.1 and so on, each without one fold")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        scratch = Path(folder)
        cellog = Cellog(args.cellog, scratch)
        sheets = [sheet for folder in args.folders for sheet in labels.read(folder)]
        real = [sheet for sheet in sheets if sheet.parents and not sheet.is_made_up]
        sheets += pool.map(cellog.as_text, real)
        sheets = [replace(sheet, counts=1 if sheet.is_made_up else REAL_COUNTS) for sheet in sheets]
        sheets += [sheet for path in sorted(HERE.glob("reports/*.txt")) for sheet in labels.examples(path, scratch)]
        sheets += [replace(sheet, counts=EXAMPLE_COUNTS) for sheet in labels.examples(HERE / "examples.txt", scratch)]
        examples: dict[str, list[Example]] = defaultdict(list)
        for sheet, scored in zip(sheets, pool.map(lambda sheet: cellog.signs(sheet, [], None), sheets)):
            examples["cuts"] += list(cut_examples(sheet, scored["cut"])) * sheet.counts
            examples["rows"] += list(row_examples(sheet, scored["row"])) * sheet.counts
        # Columns and levels are scored on rows that have been put right.
        labelled = [sheet for sheet in sheets if sheet.columns]
        write(learn_sequences(examples["rows"], ROW_STATES, "row.after", scratch), scratch / "rows.tsv")
        for sheet, scored in zip(labelled, pool.map(lambda sheet: cellog.signs(sheet, corrections(sheet), scratch / "rows.tsv"), labelled)):
            examples["columns"] += list(column_examples(sheet, scored["column"])) * sheet.counts
            examples["levels"] += list(level_examples(sheet, scored["parent"])) * (REAL_TREE_COUNTS if sheet.counts == REAL_COUNTS else sheet.counts)
        print(f"{len(sheets)} sheets:", ", ".join(f"{len(found)} examples of {kind}" for kind, found in examples.items()))
        write(learn(examples, scratch), args.output)
        for fold in range(args.folds):
            others = {kind: [it for it in found if fold_of(it.sheet, args.folds) != fold] for kind, found in examples.items()}
            write(learn(others, scratch), args.output.with_name(f"{args.output.name}.{fold}"))


if __name__ == "__main__":
    main()
