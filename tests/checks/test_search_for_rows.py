"""Rows that are equal but for their targets are told apart, wherever a table keeps the target."""

import numpy as np

from grader import Observation, Search
from grader.observation import Variable


def test_the_target_may_stand_behind_a_column_of_ones():
    generator = np.random.RandomState(0)
    features, target = generator.normal(size=(60, 3)), generator.normal(size=60)
    features[:20] = 0.5
    picked = generator.permutation(60)[:40]
    table = np.column_stack([features, np.ones(60), target])[picked]
    (subset,) = Search(Observation(variables=(Variable("part", 1, table),))).subsets_of(features, target)
    assert subset.rows.tolist() == picked.tolist()
