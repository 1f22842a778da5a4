import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def oulad():
    from tests.helpers import read_path, shared

    return {cohort.title: cohort for cohort in read_path(shared("data/grades/oulad_long.csv.gz")).cohorts}
