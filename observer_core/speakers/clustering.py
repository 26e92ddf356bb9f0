"""Sort voiceprints into people, by comparing them with each other and not with a distance tuned to one model."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from mi_observer.observer_core.speakers.timbre import Floats

Groups = NDArray[np.intp]  # a number for each point, from 0 up

_MOST_GROUPS = 6
_LEAST_FOR_A_THIRD = 5  # points
_PLAINLY = 1.5  # times the usual distance
_FEWEST_TURNS, _BEYOND_CHANCE = 4, 2.3  # changes of voice; standard deviations
BENEFIT_OF_THE_DOUBT = 0.75  # of the usual distance, when there is another reason to think them two


def apartness(first: Floats, second: Floats) -> float:
    """How much further, in mean squared distance, points lie from the other group's than from their own: 0.3 is 30%."""
    spreads = [float(group.var(axis=0, ddof=1).sum()) for group in (first, second) if len(group) > 1]
    between = np.square(first.mean(0) - second.mean(0)).sum() + first.var(0).sum() + second.var(0).sum()
    return float(between / (2 * np.mean(spreads) + 1e-9)) - 1


def _distinctness(first: Floats, second: Floats) -> float:
    """Over 1 for two people. Any few points can be split in two, so few must lie further apart."""
    return apartness(first, second) / (0.17 + 0.45 / min(len(first), len(second)))


def find_people(points: Floats, before: Groups) -> Groups:
    """The most people that the sound bears out. `before` is the last answer, with -1 for the points added since."""
    best = np.zeros(len(points), np.intp)
    if len(points) < 4:
        return best
    for groups in (_refined(points, guess) for guess in _guesses(points)):
        if are_people(points, groups, 1.0) and _merit(points, groups) > _merit(points, best):
            best = groups
    if before.max() > best.max() and are_people(points, kept := _refined(points, before), BENEFIT_OF_THE_DOUBT):
        return kept
    return best


def halves(points: Floats, axis: int = 0) -> Groups:
    """A split in two along a principal axis, whether or not they are two people."""
    centred = points - points.mean(0)
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    return _refined(points, (centred @ axes[axis % len(axes)] > 0).astype(np.intp))


def whitened_halves(points: Floats, before: Groups) -> Groups:
    """MFCC statistics differ with what is said, and only this finds the part that differs with who says it."""
    splits = []
    for groups in [*(halves(points, axis) for axis in range(4)), *([before] if before.max() > 0 else [])]:
        for _ in range(8):
            scores = discriminant(points[groups >= 0], groups[groups >= 0], points)
            groups = _numbered(scores.argmax(axis=1))
        leaning = scores[:, 0] - scores[:, -1]
        splits.append((np.var(centres_of(leaning, groups)[groups]) / (leaning.var() + 1e-9), groups))
    return max(splits, key=lambda split: split[0])[1]


def centres_of(points: Floats, groups: Groups) -> Floats:
    return np.array([points[groups == group].mean(0) for group in np.unique(groups[groups >= 0])])


def discriminant(points: Floats, groups: Groups, asked: Floats) -> Floats:
    """(asked, groups): log-likelihoods by Fisher's discriminant, shrunk toward plain distance while points are few."""
    centres = centres_of(points, groups)
    residue = points - centres[_numbered(groups)]
    spread = residue.T @ residue / len(points)
    spread += np.diag(points.var(0) + 1e-9) * (0.1 + len(spread) / len(points))
    axes = np.linalg.solve(spread, centres.T)
    likelihoods: Floats = asked @ axes - np.sum(centres.T * axes, axis=0) / 2
    return likelihoods


def _guesses(points: Floats) -> Iterator[Groups]:
    """Split too finely, then join the most alike. Splitting in two alone would miss someone who says little."""
    yield halves(points)
    fine = fcluster(linkage(points, "ward"), min(len(points) // 2, _MOST_GROUPS), "maxclust")
    for least in {2, _few(points)}:
        found = [group for group in np.unique(fine) if np.sum(fine == group) >= least]
        groups = np.where(np.isin(fine, found), fine, -1)
        while len(found) > 1:
            yield groups.copy()
            kept, joined = min(
                combinations(found, 2), key=lambda two: _distinctness(*(points[groups == g] for g in two))
            )
            groups[groups == joined] = kept
            found.remove(joined)


def are_people(points: Floats, groups: Groups, standard: float) -> bool:
    people = sorted((points[groups == group] for group in range(groups.max() + 1)), key=len, reverse=True)
    if len(people) < 2 or len(people[-1]) < 2:
        return False
    if len(people) == 2:
        return _distinctness(*people) > standard * (_PLAINLY if len(people[1]) < _few(points) else 1)
    # A ghost would take a real speaker's lines out of the scores, so a third must be plain beside the other two.
    apart = [apartness(*pair) for pair in combinations(people, 2)]
    return (
        len(people[-1]) >= _LEAST_FOR_A_THIRD
        and min(apart) > 0.3 * standard * max(apart)
        and all(_distinctness(*pair) > _PLAINLY * standard for pair in combinations(people, 2))
    )


def take_turns(groups: Groups) -> bool:
    """Do two groups, in the order of speaking, hold the floor in runs? One person's halves would mix by chance."""
    changes, by_chance = int(np.sum(groups[1:] != groups[:-1])), 2 * float(groups.var())
    spread = np.sqrt(len(groups) * by_chance * (1 - by_chance))
    return bool(changes >= _FEWEST_TURNS and (len(groups) - 1) * by_chance - changes > _BEYOND_CHANCE * spread)


def _few(points: Floats) -> int:
    """Two odd phrases are a second person in the first seconds, and later more often a laugh and a cough."""
    return min(max(len(points) // 8, 2), 4)


def _merit(points: Floats, groups: Groups) -> tuple[int, float]:
    return int(groups.max()), -float(np.square(points - centres_of(points, groups)[groups]).sum())


def _refined(points: Floats, groups: Groups) -> Groups:
    for _ in range(5):
        centres = centres_of(points, groups)
        groups = (points @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)
    return _numbered(groups)


def _numbered(groups: Groups) -> Groups:
    return np.unique(groups, return_inverse=True)[1]
