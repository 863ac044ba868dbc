"""Small works for tests."""

import uuid

from sanso import api
from sanso.domain.works import Work


def make_works(count=3, salt=""):
    return [
        Work(
            f"w{i}",
            f"Story {i}{salt}. The gate opened, and nobody came through.",
            {"protagonist": f"Hero {i}"},
            f"Title {i}",
        )
        for i in range(count)
    ]


def import_run(experiment, count=3, name="works", **options):
    """A run of works that no earlier test has put in a shared cache."""
    return api.import_works(
        make_works(count, f" {uuid.uuid4().hex[:6]}"), experiment=experiment, name=name, **options
    )
