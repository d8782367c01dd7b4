import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from limner.jit import elementary as e
from tests.jit.running import apply


def spaced(low, high):
    return np.random.default_rng(1).uniform(low, high, 20_000).astype(np.float32)


@pytest.mark.parametrize(
    ("ours", "exact", "x", "rtol", "atol"),
    [
        (e.sin, np.sin, spaced(-1e4, 1e4), 0, 2.5e-7),
        (e.cos, np.cos, spaced(-1e4, 1e4), 0, 2.5e-7),
        (e.sin, np.sin, spaced(-1e-3, 1e-3), 2e-7, 0),
        (e.exp2, np.exp2, spaced(-126, 127.999), 3e-7, 0),
        (e.exp, np.exp, spaced(-10, 10), 1e-6, 0),
        (e.log2, np.log2, np.exp2(spaced(-100, 100)), 2e-7, 2e-7),
        (e.log, np.log, spaced(0.01, 100), 3e-7, 2e-7),
        (e.asin, np.arcsin, spaced(-1, 1), 0, 4e-7),
        (e.acos, np.arccos, spaced(-1, 1), 0, 6e-7),
        (lambda x: e.power(x, 2.4), lambda x: x**2.4, spaced(0.01, 2), 3e-6, 0),
        (lambda x: e.atan2(x, 1.0 - x * x), lambda x: np.arctan2(x, 1 - x * x), spaced(-9, 9), 0, 6e-7),
    ],
)
def test_accuracy_against_double_precision(ours, exact, x, rtol, atol):
    assert_allclose(apply(lambda x: [ours(x)], x)[0], exact(x.astype(float)), rtol=rtol, atol=atol)


def test_exact_points():
    zero = np.zeros(1, np.float32)
    results = apply(lambda x: [e.sin(x), e.cos(x), e.exp(x), e.log2(x + 8), e.exp2(x - 3), e.power(x + 1, 7.3)], zero)
    assert np.ravel(results).tolist() == [0, 1, 1, 3, 0.125, 1]
    results = apply(lambda x: [e.log2(x), e.log2(x - 1), e.power(x, 0.4), e.power(x, x), e.exp2(x + 500)], zero)
    assert_array_equal(np.ravel(results), [-np.inf, np.nan, 0, 1, np.inf])


def test_inverse_sines_are_nan_beyond_one_but_forgive_rounding():
    sines, cosines = apply(lambda x: [e.asin(x), e.acos(x)], np.float32([1.0000002, -1.0000002, 1.001, -2]))
    assert_allclose([sines, cosines], [[np.pi / 2, -np.pi / 2, np.nan, np.nan], [0, np.pi, np.nan, np.nan]], atol=1e-6)


def test_waves_stay_in_range_for_huge_arguments():
    assert np.abs(apply(lambda x: [e.sin(x), e.cos(x)], np.exp2(spaced(20, 127)))).max() <= 1


def test_half_floats_agree_with_numpy(isa):
    halves = np.arange(65536, dtype=np.uint32)
    assert_array_equal(apply(lambda h: [e.from_half(h)], halves)[0], halves.astype(np.uint16).view(np.float16))
    x = np.concatenate([np.exp2(spaced(-27, 17)), -np.arange(2048, 4096, dtype=np.float32)])  # The odd ones are ties.
    with np.errstate(over="ignore"):
        assert_array_equal(apply(lambda x: [e.to_half(x)], x)[0], x.astype(np.float16).view(np.uint16))
        assert_array_equal(apply(lambda x: [e.round_to_half(x)], x)[0], x.astype(np.float16))
