"""The engine and the command, each as a ratio to a baseline measured in the same run."""

import subprocess
import sys
import tempfile
import timeit
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from openpyxl import Workbook

from benchmarks.driver import MDDS, ROOT
from benchmarks.simulation import as_cohort, one_telling_component, simulate_scores, university
from dashboard.presentation.results import rule_sentences
from data.exports.long_csv import write_long_csv
from engine.domination.analysis import analyse
from engine.domination.softsets import SoftSets
from engine.findings.summary import summary_of
from engine.model.binning import Binning
from engine.model.component import Component
from engine.model.records import Record, RecordKind
from engine.model.settings import Settings
from engine.numeric.arrays import Ints
from engine.results.find_rules import find_rules

# A small parent, since a child's peak memory counts that of the process it was forked from.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _with_pandas(codes: Ints) -> Ints:
    frame, settled = pd.DataFrame(codes), np.zeros((codes.shape[1],) * 2, dtype=np.int64)
    for inner in range(codes.shape[1]):
        groups = frame.groupby(inner)
        alike = groups.nunique() == 1
        settled[alike.columns, inner] = groups.size().to_numpy() @ alike.to_numpy()
    return settled


def _with_bits(codes: Ints) -> Ints:
    return SoftSets(codes).settled


def matrix() -> Iterator[str]:
    for students, components in ((45_211, 17), (1_000_000, 30)):
        scores, _ = one_telling_component(np.random.default_rng(0), students, components)
        scores[:, 1] = scores[:, 0]  # Some inclusions must hold to the last student, which is the slow case.
        codes = Binning().codes(scores)
        np.testing.assert_array_equal(_with_bits(codes), _with_pandas(codes))
        ours, plain = (
            min(timeit.repeat(partial(way, codes), number=1, repeat=3)) for way in (_with_bits, _with_pandas)
        )
        tracemalloc.start()
        _with_bits(codes)
        memory = tracemalloc.get_traced_memory()[1] / codes.nbytes
        tracemalloc.stop()
        speed = f"{plain / ours:.0f} times as fast as pandas"
        yield f"{students:,} x {components}: {speed}, in {memory:.1f} times the codes' memory"


def _run(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak megabytes (as Linux reports them)."""
    started = perf_counter()
    kilobytes = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *command], cwd=ROOT)
    return perf_counter() - started, int(kilobytes) / 1024


def _pandas_reads(path: Path, call: str) -> float:
    return min(_run(sys.executable, "-c", f"import sys, pandas; pandas.{call}", path)[0] for _ in range(3))


def whole_university() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for path, cohorts in ((small, 1_000), (large, 10_000)):
            with path.open("w") as output:
                write_long_csv(university(cohorts), output)
        seconds, memory = min(_run(*MDDS, "analyze", small, "--format", "json") for _ in range(3))
        ratio = seconds / _pandas_reads(small, "read_csv(sys.argv[1])")
        yield f"1,000 cohorts: {ratio:.1f} times reading the file with pandas, in {memory:.0f} MB"
        longer, memory = _run(*MDDS, "analyze", large, "--format", "json")
        yield f"10,000 cohorts: {longer / seconds:.1f} times as long as 1,000, in {memory:.0f} MB"


def large_workbook() -> Iterator[str]:
    scores, _ = one_telling_component(np.random.default_rng(0), 50_000, 29)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Student ID", *(f"Task {number + 1}" for number in range(29))])
    for number, row in enumerate(scores.tolist()):
        sheet.append([f"S{number:06}", *row])
    with tempfile.TemporaryDirectory() as folder:
        book.save(path := Path(folder, "synthetic.xlsx"))
        ours = min(
            _run(*MDDS, "import", path, "--year=2024", "--max=100", "--workspace", f"{folder}/{n}")[0]
            for n in range(3)
        )
        ratio = ours / _pandas_reads(path, "read_excel(sys.argv[1], engine='calamine')")
        yield f"Importing 50,000 x 30: {ratio:.1f} times reading it with pandas and calamine"


def finding_rules() -> Iterator[str]:
    """500 students and 40 components in four groups, with drops and a tenth of the totals altered."""
    rng = np.random.default_rng(0)
    sizes = {"Quiz": 20, "Lab": 12, "Essay": 7, "Exam": 1}
    names = [f"{stem} {number + 1}" for stem, size in sizes.items() for number in range(size)]
    scores = simulate_scores(rng, 500, [0.7] * 40)
    groups = np.split(scores, np.cumsum(list(sizes.values()))[:-1], axis=1)
    rules = ((15, 3), (20, 2), (25, 1), (40, 0))
    totals = sum(
        weight / 100 * np.sort(own)[:, drops:].mean(axis=1)
        for own, (weight, drops) in zip(groups, rules, strict=True)
    )
    totals = np.round(totals + 5 * (np.arange(500) < 50), 2)
    cohort = replace(
        as_cohort(scores),
        components=tuple(map(Component, names)),
        records=(Record.of_numbers(RecordKind.TOTAL, totals),),
    )
    found = find_rules(cohort, 50)
    seconds = min(timeit.repeat(lambda: find_rules(cohort, 50), number=1, repeat=3))
    analysing = min(
        timeit.repeat(
            lambda: summary_of(analyse(replace(cohort, records=()), Settings())), number=1, repeat=3
        )
    )
    yield rule_sentences.offer(found) if found else rule_sentences.NONE_FOUND
    yield f"Finding rules, 500 x 40: {seconds / analysing:.1f} times analysing the cohort ({seconds:.2f} s)"
