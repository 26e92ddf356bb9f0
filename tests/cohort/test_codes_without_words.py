import pytest
from agreement.coded import ANN, code, exchanges
from cohort.test_importing import made_up_models, results, tree  # noqa: F401
from cohort.trainees import write_transcript, write_tree
from library.made_up import new_library

from mi_observer.observer_core.api import open_library
from mi_observer.observer_core.formats.annotations.writing import export_codes
from mi_observer.observer_core.formats.export import export
from mi_observer.observer_core.library.exporting import as_coded, for_export
from mi_observer.observer_core.library.library import Library


@pytest.fixture
def write(tmp_path):
    """One session's captions, or Ann's codes for it from CACTI."""
    session = exchanges(new_library(tmp_path / "elsewhere"), 4)
    code(session, ANN, "Q CR SR CR")

    def write(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".casaa":
            export_codes(path, as_coded(session), overwrite=False)
        else:
            export(path, *for_export(session))
        return path

    return write


def codes_in(library):
    found = (library.judgements(each.id) for each in library.sessions())
    return [[(each.author, each.value) for each in judged] for judged in found if judged]


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("words", "codes"),
    [
        ("Bo Ek/2024-03-25.vtt", "Bo Ek/2024-03-25.casaa"),
        ("Bo Ek/2024-03-25/visit.vtt", "Bo Ek/2024-03-25/visit final.casaa"),
        ("Bo Ek/2024-03-25.vtt", "Bo Ek/CACTI/25 March 2024.casaa"),
    ],
)
def test_cactis_file_joins_its_session_once(tree, write, words, codes, later):  # noqa: F811
    write(tree / words)
    write_transcript(tree / "Bo Ek" / "2024-04-25.txt", 1)
    write_transcript(tree / "Al Roy" / "2024-03-25.txt", 2)
    with open_library() as library:
        if later:
            library.add_cohort(library.preview_cohort(tree))
        write(tree / codes)
        outcomes = library.add_cohort(library.preview_cohort(tree))
        assert results(outcomes) == sorted(["joined", *["known" if later else "added"] * 3])
        assert codes_in(library) == [[("Ann", key) for key in ("Q", "CR", "SR", "CR")]]
        assert results(library.add_cohort(library.preview_cohort(tree))) == ["known"] * 4


def test_one_with_no_session_is_named_with_the_cause(tree, write):  # noqa: F811
    write(tree / "Bo Ek" / "2024-03-25 session 1.vtt")
    write(tree / "Bo Ek" / "2024-03-26 session 1.casaa")
    (tree / "Bo Ek" / "2024-03-25 session 1.casaa").write_bytes(b"SQLite format 3\0 cut off")
    with open_library() as library:
        for given in ([tree], sorted((tree / "Bo Ek").iterdir())):
            refused = {row.path: row.note for row in library.preview_cohort(*given) if row.status == "refused"}
            assert len(refused) == 2 and "no one session has its name" in refused["2024-03-26 session 1.casaa"]


def test_a_large_import_does_not_look_over_the_library_for_each_file(tree, monkeypatch):  # noqa: F811
    write_tree(tree, 5)
    looks, look = [], Library._files_by_id
    with open_library() as library:
        planned = library.preview_cohort(tree)
        monkeypatch.setattr(Library, "_files_by_id", lambda self: looks.append(1) or look(self))
        assert results(library.add_cohort(planned)) == ["added"] * 10
        library.add_cohort(planned)
        assert len(looks) <= 1 and len(library.sessions()) == 10
