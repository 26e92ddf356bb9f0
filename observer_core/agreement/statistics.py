"""The coefficients. SciPy and statsmodels take a second to import, so that waits until one is asked for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mi_observer.observer_core.errors import ObserverError

CicchettiBand = Literal["poor", "fair", "good", "excellent"]
_BANDS: dict[CicchettiBand, float] = {"excellent": 0.75, "good": 0.60, "fair": 0.40}  # Cicchetti (1994)
_UPPER_TAIL = 0.975
_NOTHING = 1e-12  # of the total variance: what rounding leaves of a mean square of zero


@dataclass(frozen=True)
class Coefficient:
    """An ICC or a kappa. Where it or its interval is None, `because` says why."""

    value: float | None
    interval: tuple[float, float] | None = None  # 95%
    n: int = 0  # the sessions or lines that it was taken on
    because: str = ""

    @property
    def band(self) -> CicchettiBand | None:
        return None if self.value is None else _band(self.value)

    @property
    def band_text(self) -> str:
        """With the bands that the interval reaches, since a few sessions can give "excellent" by luck."""
        low, high = map(_band, self.interval or (0, 0))
        return f"{self.band or ''}" + f" ({low} to {high})" * (low != high)

    @property
    def value_text(self) -> str:
        return "–" if self.value is None else f"{self.value:z.3f}"

    @property
    def interval_text(self) -> str:
        return "{:z.3f} to {:z.3f}".format(*self.interval) if self.interval else "–"

    @property
    def remark(self) -> str:
        what = "Cannot be computed" if self.value is None else "No interval"
        return f"{what}, because {self.because}." if self.because else ""

    def __str__(self) -> str:
        if self.value is None:
            return f"cannot be computed, because {self.because}"
        return self.value_text + f" (95% CI {self.interval_text})" * bool(self.interval) + f", {self.band}"


def icc(table: ArrayLike) -> Coefficient:
    """Two-way, absolute agreement, single measure: a row for each session and a column for each coder.

    It is ICC(2,1) of Shrout and Fleiss (1979), with their interval. A row with a None or NaN in it is left out.
    """
    from scipy.stats import f

    try:
        given = np.array(table, float, ndmin=2)
        given = given[np.isfinite(given).all(axis=1)]
        n, k = given.shape
    except (TypeError, ValueError) as error:
        raise ObserverError("An ICC needs a table of numbers: a row for each session, a column a coder.") from error
    if because := _why_no_icc(given):
        return Coefficient(None, n=n if k else 0, because=because)
    centred = (given - given.mean()) / given.std()
    by_session, by_coder = centred.mean(axis=1, keepdims=True), centred.mean(axis=0)
    sessions, coders = k * by_session.var(ddof=1), n * by_coder.var(ddof=1)  # mean squares
    error_square = ((centred - by_session - by_coder) ** 2).sum() / ((n - 1) * (k - 1))
    if sessions < _NOTHING:
        return Coefficient(None, n=n, because="the coders' mean is the same in every session")
    if coders + error_square < _NOTHING:
        return Coefficient(1.0, n=n, because="the coders never differ")
    value = (sessions - error_square) / (sessions + (k - 1) * error_square + k * (coders - error_square) / n)
    # Satterthwaite's degrees of freedom.
    first, second = k * value * coders, (n * (1 + (k - 1) * value) - k * value) * error_square
    freedom = (first + second) ** 2 / (first**2 / (k - 1) + second**2 / ((n - 1) * (k - 1)))
    down, up = f.ppf(_UPPER_TAIL, n - 1, freedom), f.ppf(_UPPER_TAIL, freedom, n - 1)
    rest = k * coders + (k * n - k - n) * error_square
    with np.errstate(all="ignore"):
        low = n * (sessions - down * error_square) / (down * rest + n * sessions)
        high = n * (up * sessions - error_square) / (rest + n * up * sessions)
    if not low <= value <= high:  # as the degrees of freedom near zero
        return Coefficient(float(value), n=n, because="the sessions differ too little")
    return Coefficient(float(value), (float(low), float(high)), n)


def cohens_kappa(cells: Mapping[tuple[str, str], int]) -> Coefficient:
    """From how many lines got each pair of codes. The interval is that of Fleiss, Cohen and Everitt (1969)."""
    from statsmodels.stats import inter_rater

    codes, lines = sorted({code for pair in cells for code in pair}), sum(cells.values())
    if because := _why_no_kappa(lines, len(codes)):
        return Coefficient(None, n=lines, because=because)
    if any(len({pair[side] for pair in cells}) == 1 for side in (0, 1)):
        return Coefficient(None, n=lines, because="one coder gave every line the same code")
    with np.errstate(all="ignore"):
        found = inter_rater.cohens_kappa([[cells.get((one, other), 0) for other in codes] for one in codes])
    if not found.var_kappa > _NOTHING:
        return Coefficient(
            float(found.kappa), n=lines, because=f"they {'never' if found.kappa > 0 else 'always'} differ"
        )
    return Coefficient(float(found.kappa), (max(float(found.kappa_low), -1.0), min(float(found.kappa_upp), 1.0)), lines)


def fleiss_kappa(lines: Sequence[Sequence[str]]) -> Coefficient:
    """From every coder's code for each line."""
    from statsmodels.stats import inter_rater

    codes = sorted({code for line in lines for code in line})
    if because := _why_no_kappa(len(lines), len(codes)):
        return Coefficient(None, n=len(lines), because=because)
    votes = [[counts[code] for code in codes] for counts in map(Counter, lines)]
    return Coefficient(float(inter_rater.fleiss_kappa(votes)), n=len(lines))


def _why_no_icc(table: np.ndarray) -> str:
    sessions, coders = table.shape
    if coders < 2:
        return "it needs two coders or more"
    if sessions < 2:
        return f"it needs two sessions that every coder has a figure for, and there is {'one' if sessions else 'none'}"
    if not np.ptp(table):
        return f"every coder has {table[0, 0]:g} in every session"
    if np.count_nonzero(np.ptp(table, axis=0)) < 2:
        return f"{'all but one of the coders have' if coders > 2 else 'a coder has'} the same figure in every session"
    return ""


def _why_no_kappa(lines: int, codes: int) -> str:
    if lines < 2:
        return f"they have coded {'only one line' if lines else 'no line'} in common"
    return "every line got the same code from everyone" if codes < 2 else ""


def _band(value: float) -> CicchettiBand:
    """As it is printed, so that 0.750 is never called good."""
    return next((band for band, lowest in _BANDS.items() if round(value, 3) >= lowest), "poor")
