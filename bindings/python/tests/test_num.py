import pickle
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest

from tickwright import BadArgumentError, Num, Rules, World


@pytest.mark.parametrize("value", [0.1, "0.1", Decimal("0.1"), Decimal("1E-1"), Fraction(1, 10)])
def test_every_way_to_write_a_tenth_is_the_rules_own(value):
    assert Num(value).bits == World(Rules.parse("global.Tenth = 0.1")).global_("Tenth").bits


def test_a_float_counts_as_its_shortest_decimal():
    assert Num(1000000.1).bits == Num("1000000.1").bits
    assert Num(2000000000.1).bits == Num("2000000000.1").bits != round(2000000000.1 * 2**32)


@pytest.mark.parametrize("bits", [0, 1, -1, 429496730, -(2**63), 2**63 - 1])
def test_a_number_comes_back_from_each_exact_form(bits):
    number = Num.from_bits(bits)
    for form in str(number), number.to_decimal(), number.to_fraction(), pickle.loads(pickle.dumps(number)):
        assert Num(form).bits == bits


def test_it_is_worth_what_it_prints_as():
    number = Num("-2.7")
    assert (int(number), float(number), f"{number:.2f}", repr(number)) == (-2, -2.7, "-2.70", "Num('-2.7')")
    assert number == -2.7 and number == Decimal("-2.7") and number == Fraction(-27, 10)
    assert -3 < number < -2.5 < abs(number) < 10**30
    assert number != "-2.7" and number != float("nan")
    assert {Num(3): "found"}[3] == "found"
    assert Num(numpy.int32(3)) == numpy.int64(3) and not Num()


def test_its_arithmetic_is_the_rules():
    assert (1 / Num(3)).bits == 2**32 // 3
    assert (Num(7) / 0, 10 - Num(4), Num(2) ** 3, Num(9).sqrt(), 0.5 * Num(3)) == (0, 6, 8, 3, 1.5)
    assert (Num(2_000_000_000) + 2_000_000_000).bits == 2**63 - 1


@pytest.mark.parametrize(
    "value", [2**31, 1e300, float("nan"), Decimal("inf"), Decimal("1e999999"), "ten", ""]
)
def test_what_is_no_number_in_range_is_refused(value):
    with pytest.raises(BadArgumentError):
        Num(value)
