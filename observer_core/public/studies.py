"""Agreement among coders, their consensus, and data for studies."""

from collections.abc import Sequence
from pathlib import Path

from mi_observer.observer_core.agreement.calibration import Calibration, calibrate
from mi_observer.observer_core.agreement.comparison import Comparison
from mi_observer.observer_core.application.studies import Studies
from mi_observer.observer_core.public.calls import File, LibraryCalls
from mi_observer.observer_core.schemes import scheme_named


class StudyCalls(LibraryCalls):
    def agreement(
        self,
        session_ids: Sequence[str] | None = None,
        *,
        coders: Sequence[str] = (),
        scheme: str | None = None,
        model: bool = False,
    ) -> Comparison:
        """By default, everyone who coded those sessions, in the scheme that they used most."""
        studies = Studies(self._workspace)
        comparison, _ = studies.compare_by_names(session_ids, coders, scheme, model=model)
        studies.note_opened(comparison.sessions)
        return comparison

    def calibrate(
        self,
        reference: str,
        session_ids: Sequence[str] | None = None,
        *,
        coders: Sequence[str] = (),
        scheme: str | None = None,
    ) -> list[Calibration]:
        """Each of the others against the reference, the furthest first."""
        studies = Studies(self._workspace)
        comparison, standard = studies.compare_by_names(session_ids, coders, scheme, reference=reference or "?")
        assert standard
        studies.note_opened(comparison.sessions)
        return calibrate(comparison, standard)

    def settle(self, session_id: str, what: int | str, choice: str | int, *, scheme: str = "miti") -> None:
        """Record the consensus on the utterance at that index, or on the global rating of that name."""
        Studies(self._workspace).settle(session_id, scheme_named(scheme), what, str(choice))

    def settle_agreed(self, comparison: Comparison) -> int:
        """Record what its coders agree on as the consensus too. Returns how many lines and ratings that was."""
        return Studies(self._workspace).settle_agreed(comparison)

    def export_agreement(self, path: File, comparison: Comparison, *, overwrite: bool = False) -> None:
        Studies(self._workspace).export_agreement(Path(path), comparison, None, overwrite=overwrite)

    def export_study(
        self,
        folder: File,
        session_ids: Sequence[str] | None = None,
        *,
        words: bool = False,
        identified: bool = False,
        overwrite: bool = False,
    ) -> list[str]:
        """Returns what was written, and any session that was left out."""
        studies = Studies(self._workspace)
        cards = studies.cards(session_ids)
        return studies.export_study(Path(folder), cards, words=words, identified=identified, overwrite=overwrite)

    def add_codes(self, session_id: str, file: File, *, coded_by: str = "") -> list[str]:
        """From CACTI, ELAN or a table. Returns what was added, and any warnings."""
        notes = Studies(self._workspace).add_codes(session_id, Path(file), coded_by)
        self._workspace.sessions.code_every_line(self._workspace.sessions.open(session_id)).raise_failure()
        return notes

    def export_codes(
        self, session_id: str, path: File, *, coded_by: str = "", scheme: str = "", overwrite: bool = False
    ) -> None:
        """As .eaf or .casaa. The second holds one coding, which `coded_by` and `scheme` choose."""
        session = self._workspace.sessions.open(session_id)
        self._workspace.sharing.export_codes(session, Path(path), coded_by, scheme, overwrite=overwrite)
