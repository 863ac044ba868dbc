"""Read-only mode can show the sample, and still changes nobody's store."""

import pytest

from sanso.base.errors import SansoError
from sanso.store.runs import list_experiments
from sanso.workflows.sample.install import NAMES, install_once
from tests.support.works import import_run


@pytest.mark.slow
def test_an_empty_store_gets_the_sample(store, monkeypatch):
    monkeypatch.setenv("SANSO_READ_ONLY", "1")
    install_once(store)
    assert NAMES["en"][0] in list_experiments(store).values()
    with pytest.raises(SansoError, match="read-only mode"):
        import_run("mine")


def test_a_store_with_runs_of_its_own_stays_as_it_is(store, monkeypatch):
    import_run("mine", 1)
    before = list_experiments(store)
    monkeypatch.setenv("SANSO_READ_ONLY", "1")
    install_once(store)
    assert list_experiments(store) == before
