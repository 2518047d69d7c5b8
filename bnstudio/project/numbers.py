"""Probabilities as people read them. A tiny one never shows as 0, nor a near-certain one as 100%."""

import math

from bnengine.copula.distribution import Distribution
from bnengine.data.spelling import number_in
from bnengine.errors import BNError, quoted


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def percent(probability: float) -> str:
    """Below a hundredth of a per cent, it is the probability itself, as risk engineers write it."""
    if probability >= 0.9995:
        return "100%" if probability >= 1 else ">99.9%"
    if probability >= 0.00095:
        return f"{100 * probability:.1f}%"
    if probability >= 0.000095:
        return f"{100 * probability:.2f}%"
    return _scientific(probability, 1) if probability else "0%"


def points(error: float) -> str:
    """An error in percentage points, rounded up."""
    return f"{math.ceil(1000 * error) / 10:g}"


def estimate(probability: float, error: float, with_error: bool = True) -> str:
    """A percentage, marked as approximate if it has a standard error."""
    if not error:
        return percent(probability)
    return f"≈{100 * probability:.1f}%" + (f" ±{points(error)}" if with_error else "")


def decimal(value: float, digits: int = 6, whole: float = 1.0) -> str:
    """At most `digits` significant digits, or more where fewer would round up to `whole`."""
    text = f"{value:.{digits}g}"
    if value != whole and float(text) == whole:
        text = f"{value:.15g}"
    return text.replace("e-0", "e-")


def from_log(log_value: float) -> str:
    """The number whose natural logarithm is given, however small."""
    if log_value == -math.inf:
        return "0"
    if abs(log_value) < 600:
        return decimal(float(f"{math.exp(log_value):.12g}"), 4)
    exponent, fraction = divmod(log_value / math.log(10), 1)
    return f"{10**fraction:.4g}e{exponent:.0f}"


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{max(seconds * 1000, 0.01):.2f} ms"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def measurement(value: float, digits: int = 4) -> str:
    """So many significant digits, in full from a ten-thousandth to a billion."""
    rounded = float(f"{value:.{digits}g}") + 0
    if 1e-4 <= abs(rounded) < 1e9 or not rounded:
        return f"{rounded:,.15g}"
    mantissa, _, exponent = _scientific(rounded, digits - 1).partition("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"


def _to_scale(value: float, unit: float, digits: int) -> str:
    """Rounded where `unit` has so many digits."""
    if not unit:
        return measurement(value, 15)
    places = digits - 1 - math.floor(math.log10(unit))
    return (
        f"{round(value, places) + 0:,.{places}f}"
        if 0 < places <= 5
        else measurement(round(value, places), 15)
    )


def mean_text(belief: Distribution) -> str:
    if belief.heap is not None and not belief.is_known and belief.probability(belief.heap, belief.heap) > 0.1:
        share = belief.probability(belief.heap, belief.heap)
        return f"{share:.0%} at {measurement(belief.heap)}; mean {measurement(belief.mean, 3)}"
    mean, deviation = (
        _to_scale(each, belief.deviation, 2 + (belief.deviation >= 100))
        for each in (belief.mean, belief.deviation)
    )
    return f"mean {'≈' * belief.approximate}{mean} ± {deviation}"


def belief_figures(belief: Distribution) -> list[tuple[str, str]]:
    def text(value: float) -> str:
        return _to_scale(value, belief.quantile(0.75) - belief.quantile(0.25), 3 if belief.approximate else 4)

    if belief.is_known:
        return [("Value", text(belief.mean))]
    heaps = [] if belief.heap is None else [belief.heap]
    return [
        *((f"Exactly {measurement(each, 6)}", percent(belief.probability(each, each))) for each in heaps),
        ("Mean", text(belief.mean)),
        *[("Its error", f"± {measurement(belief.mean_error, 2)}")] * belief.approximate,
        ("Deviation", text(belief.deviation)),
        ("Median", text(belief.quantile(0.5))),
        ("Middle 50%", f"{text(belief.quantile(0.25))} to {text(belief.quantile(0.75))}"),
        ("Middle 90%", f"{text(belief.quantile(0.05))} to {text(belief.quantile(0.95))}"),
    ]


def evidence_probability(log_evidence: float, is_sampled: bool, is_density: bool = False) -> str:
    return (
        f"{'Density' if is_density else 'P(evidence)'} {'≈' if is_sampled else '='} {from_log(log_evidence)}"
    )


def amount(value: float, digits: int = 6) -> str:
    """A cost, a count or a factor, with thousands set apart."""
    return (
        f"{value:,.0f}"
        if 10**digits <= value < 1e12 or (1000 <= value < 1e12 and value % 1 == 0)
        else decimal(value, digits)
    )


def bits(value: float) -> str:
    return (
        f"{value:.3f}"
        if value >= 0.0095 or not value
        else _scientific(value, 1)
        if value < 0.00095
        else f"{value:.4f}"
    )


def parse_amount(text: str) -> float:
    """A number of zero or more. Nothing is zero."""
    number = number_in("".join(text.split()) or "0")
    if number is None or not 0 <= number < 10**15:
        raise BNError(f"{quoted(text.strip())} is not a number of zero or more.")
    return float(number)


def worth(value: float) -> str:
    """A utility, in about six signs."""
    if math.isnan(value):
        return "–"
    for unit, sign in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 10 * unit <= abs(value) < 1e4 * unit:
            return f"{value / unit:.4g}{sign}"
    return f"{round(value, 12) + 0:.4g}"


def parse_utility(text: str) -> float:
    """Nothing is NaN."""
    number = number_in("".join(text.replace("−", "-").split()))
    if text.strip() and (number is None or not abs(number) < 10**100):
        raise BNError(f"{quoted(text.strip())} is not a number.")
    return math.nan if number is None else float(number)
