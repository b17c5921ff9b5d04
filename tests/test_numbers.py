from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from dicemath._text.numbers import exact, significant


@given(
    st.integers(-(10**20), 10**20),
    st.integers(1, 10**20),
    st.integers(-400, 400),
    st.integers(1, 15),
)
@example(999_999, 10**6, 0, 3)
@example(996, 1000, 0, 3)
@example(96, 100, 0, 1)
@example(1, 1, 2, 15)
def test_significant_digits_match_the_decimal_module(top, bottom, power, digits):
    value = Fraction(top, bottom) * Fraction(10) ** power
    rounded = Context(digits, ROUND_HALF_UP).divide(value.numerator, value.denominator)
    assert Decimal(significant(value, digits)) == rounded


def test_exact_values_have_no_limit_on_digits():
    assert exact(Fraction(1, 10**5000)) == "1/1" + "0" * 5000
