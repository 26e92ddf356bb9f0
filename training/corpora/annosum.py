"""AnnoSUM-MI (Kumar et al. 2025): MI experts' global ratings of AnnoMI's sessions."""

from pathlib import Path

from mi_observer.training.sessions import Ratings, read_rows

# Its ratings are in MITI 3's style. These are the nearest, and nothing there matches softening sustain talk.
_COLUMNS = {"cultivating": "Evocation", "partnership": "Collaboration", "empathy": "Empathy"}


def read_ratings(corpora: Path) -> dict[str, Ratings]:
    return {
        f"annomi:{row['transcript_id']}": {name: float(row[column]) for name, column in _COLUMNS.items()}
        for row in read_rows(corpora / "annosum" / "globals.csv")
    }
