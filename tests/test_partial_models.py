"""What takes a model gives the full model's answer for a partial one, or refuses it."""

import pytest
from numpy.testing import assert_allclose

import eigencore as ec
from eigencore.figures import variance
from eigencore.figures.live.projection import readout
from eigencore.lesson.directions import search
from eigencore.recognition import Recognizer


def test_strangers_are_told_apart_as_by_the_full_model(small):
    partial, full = (Recognizer(small, ec.fit(small, m)).unknowns(m=20) for m in (20, None))
    for name, values in vars(full).items():
        assert_allclose(getattr(partial, name), values, atol=1e-6)


def test_the_last_m_does_not_read_as_all_of_the_variance(small):
    assert "over 99.9%" in readout(ec.fit(small, m=278), 278)


def test_the_curve_stops_short_and_what_needs_every_component_refuses(small):
    model = ec.fit(small, m=20)
    assert variance.cumulative(model, 5).data
    with pytest.raises(ValueError, match="more components"):
        variance.cumulative(model, 5, singular_values=True)
    with pytest.raises(ValueError, match="more components"):
        search(model, 0)
