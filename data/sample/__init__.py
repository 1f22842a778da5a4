"""Twenty cohorts of synthetic students, built to reproduce the figures published in Suhirman (2016)."""

from functools import cache
from importlib.resources import files

from data.extraction.files import read_files
from engine.model.cohort import Cohort


@cache
def sample_cohorts() -> tuple[Cohort, ...]:
    return read_files([("sample.csv", (files(__name__) / "cohorts.csv").read_bytes())]).cohorts
