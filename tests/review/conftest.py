"""The class that the tests of marking share."""

import pytest
from seminar import seminar_in

from grader.gradebook import Store


@pytest.fixture
def seminar(tmp_path, tmp_path_factory):
    return seminar_in(tmp_path, tmp_path_factory)


@pytest.fixture
def store(seminar):
    with Store.open(seminar.out) as store:
        yield store
