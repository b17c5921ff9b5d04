"""Exact numbers as text. Everything rounds once, from the integers, with halves away from zero."""

from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpz


class Share:
    """A fraction left unreduced, because reducing costs more than computing it did."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


Exact = int | Fraction | Share


def exact(value: Exact) -> str:
    """In lowest terms, however many digits that takes.

    >>> exact(Share(50, 96)), exact(Fraction(1))
    ('25/48', '1')
    """
    return str(fmpq(value.numerator, value.denominator))


@lru_cache(maxsize=32)
def _ten_to(power: int) -> int:
    return int(fmpz(10) ** power)


def _rounded(value: Exact, places: int) -> int:
    """The size of `value`, in whole units of its last decimal place."""
    top, bottom = abs(value.numerator), value.denominator
    if places < 0:
        bottom *= _ten_to(-places)
    else:
        top *= _ten_to(places)
    return (2 * top + bottom) // (2 * bottom)


def decimal(value: Exact, places: int = 2) -> str:
    """With a fixed number of decimal places.

    >>> decimal(Fraction(1, 8)), decimal(Fraction(-5, 2), 0)
    ('0.13', '-3')
    """
    units = _rounded(value, places)
    digits = str(fmpz(units)).rjust(places + 1, "0")
    sign = "-" if value.numerator < 0 and units else ""
    return sign + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def significant(value: Exact, digits: int = 15) -> str:
    """To a number of significant digits, in scientific notation where small or huge.

    >>> significant(Fraction(1, 8)), significant(Fraction(1, 12**400), 3)
    ('0.125', '2.13e-432')
    """
    if not value.numerator:
        return "0"
    power = (value.numerator.bit_length() - value.denominator.bit_length() - 1) * 30103 // 100000
    while True:
        text = str(_rounded(value, digits - 1 - power))
        if len(text) == digits and text != "0":
            # Rounding may have carried into a new digit that one more place does not need.
            finer = str(_rounded(value, digits - power)) if text.strip("0") == "1" else ""
            if len(finer) == digits:
                text, power = finer, power - 1
            break
        power += 1 if len(text) > digits else -1
    sign, text = "-" * (value.numerator < 0), text.rstrip("0")
    if power < -4 or power >= max(digits, 15):
        return f"{sign}{text[0]}.{text[1:]}".rstrip(".") + f"e{power:+03}"
    if power < 0:
        return f"{sign}0.{'0' * (-power - 1)}{text}"
    return f"{sign}{text[: power + 1].ljust(power + 1, '0')}.{text[power + 1 :]}".rstrip(".")


def percent(chance: Exact, places: int = 2) -> str:
    """As a percentage. Only the impossible reads 0%, and only the certain 100%.

    >>> [percent(Fraction(*f)) for f in [(31, 32), (1, 46656), (99999, 100000), (0, 1)]]
    ['96.88%', '0.0021%', '>99.99%', '0%']
    """
    scaled = Share(100 * chance.numerator, chance.denominator)
    if chance.numerator in (0, chance.denominator):
        return f"{decimal(scaled, 0)}%"
    units = _rounded(scaled, places)
    if units == 0:
        return f"{significant(scaled, 2)}%"
    if units == 100 * 10**places:
        return f">{decimal(Share(units - 1, 10**places), places)}%"
    return f"{decimal(scaled, places)}%"


def points(change: Exact, places: int = 1) -> str:
    """A change of chance, in percentage points and with its sign.

    >>> points(Fraction(1, 8)), points(Fraction(-1, 10**6)), points(0)
    ('+12.5', '−0.0001', '0')
    """
    if not change.numerator:
        return "0"
    size = Share(100 * abs(change.numerator), change.denominator)
    text = decimal(size, places) if _rounded(size, places) else significant(size, 1)
    return ("+" if change.numerator > 0 else "−") + text


def short(value: Exact, longest: int = 40) -> str:
    """The exact value if it is short enough to read, or else nothing."""
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > 20 * longest:
        return ""
    text = exact(value)
    return text if len(text) <= longest else ""
