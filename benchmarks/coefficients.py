"""The coefficients against R's irr and psych, on Shrout and Fleiss's table and on seeded random ones.

    python benchmarks/coefficients.py [--rscript PATH]

It needs R with those two packages, and fails if any figure differs by 0.0005 or more.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from mi_observer.observer_core.agreement.statistics import cohens_kappa, fleiss_kappa, icc

SHROUT_AND_FLEISS = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
_TABLES = 200
_IN_R = """
options(warn = -1)
for (file in commandArgs(TRUE)) {
  x <- as.matrix(read.csv(file, header = FALSE))
  a <- irr::icc(x, "twoway", "agreement", "single")
  b <- psych::ICC(x, lmer = FALSE)$results[2, c("ICC", "lower bound", "upper bound")]
  y <- x %/% 4 %% 5
  k <- psych::cohen.kappa(table(factor(y[, 1], 0:4), factor(y[, 2], 0:4)))$confid[1, c(2, 1, 3)]
  cat(format(c(a$value, a$lbound, a$ubound, unlist(b), k, irr::kappam.fleiss(y)$value), digits = 12), "\n")
}
"""
_COLUMNS = {"ICC, irr": slice(0, 3), "ICC, psych": slice(3, 6), "Cohen's kappa": slice(6, 9), "Fleiss's": slice(9, 10)}


def _ours(table: np.ndarray) -> list[float]:
    """The same figures, folded into five classes, stand in for codes."""
    codes = (table // 4 % 5).astype(str).tolist()
    found = [icc(table), icc(table), cohens_kappa(Counter((row[0], row[1]) for row in codes))]
    figures = [figure for each in found for figure in (each.value, *(each.interval or (None, None)))]
    return [np.nan if figure is None else figure for figure in (*figures, fleiss_kappa(codes).value)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    flags, random, tables = parser.parse_args(), np.random.default_rng(0), [np.array(SHROUT_AND_FLEISS)]
    for _ in range(_TABLES):
        sessions, coders = random.integers(3, 60), random.integers(2, 11)
        truth = random.gamma(random.uniform(1, 20), 2, (sessions, 1))
        tables.append(random.poisson(truth * random.uniform(0.6, 1.4, coders)))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "check.R").write_text(_IN_R)
        for number, table in enumerate(tables):
            np.savetxt(Path(folder, str(number)), table, "%d", ",")
        command = [flags.rscript, "check.R", *map(str, range(len(tables)))]
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    theirs, ours = np.genfromtxt(printed.splitlines()), np.array([_ours(table) for table in tables])
    print(f"Shrout and Fleiss: ours {ours[0, :3].round(6)}, irr {theirs[0, :3].round(6)}")
    apart = np.abs(ours - theirs)
    for name, columns in _COLUMNS.items():
        compared = np.isfinite(apart[:, columns]).all(axis=1).sum()
        print(f"{name}: {compared} of {len(tables)} tables, at most {np.nanmax(apart[:, columns]):.1e} apart")
    return int(np.nanmax(apart) >= 0.0005)


if __name__ == "__main__":
    sys.exit(main())
