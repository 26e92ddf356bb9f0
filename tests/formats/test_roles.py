import pytest

from mi_observer.observer_core.api import Observer
from mi_observer.observer_core.dialogue import Turn
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.errors import NeedsChoice, NotEnglish
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.formats.roles import guess_roles
from mi_observer.observer_core.formats.transcript import Transcript
from mi_observer.training.corpora import annomi


def labelled(talk, therapist, client):
    return "".join(f"{therapist if role == 'therapist' else client}: {text}\n" for role, text in talk)


@pytest.mark.parametrize(
    "names",
    [
        ("P", "C"),
        ("C", "P"),
        ("Speaker 2", "Speaker 1"),
        ("Ann", "Dr Lee"),
        ("C", "T"),
        ("ana maria souza", "14155550123"),
    ],
)
def test_roles_come_from_the_words(names, talk, write, turns):
    assert turns(write("a.txt", labelled(talk, *names))) == talk


@pytest.mark.parametrize("names", [("Patient", "COUNSELLOR"), ("Ann", "Therapist (Rob)"), ("client 1", "Rob")])
def test_names_that_look_swapped_are_questioned(names, talk, write, turns):
    path = write("a.txt", labelled(talk, *names))
    with pytest.raises(NeedsChoice, match=r"look swapped.*--therapist"):
        turns(path)
    assert turns(path, therapist=names[0]) == talk
    for choices in (Choices(names[1]), Choices(keep_rows=True)):
        dialogue = prepare(read_transcript(path), choices)
        assert dialogue.utterances[0].role == "client"
        assert "look swapped" in dialogue.warnings[0]


def test_two_clients_stay_apart_and_either_can_be_scored(talk, write):
    text = labelled(talk, "Therapist", "Client 1") + "Client 2: I wish he would stop. I hate the smell.\n"
    transcript = read_transcript(write("a.txt", text))
    for choices, scored in [(Choices(), "Client 1"), (Choices(client="client 2"), "Client 2")]:
        dialogue = prepare(transcript, choices)
        assert {line.speaker for line in dialogue.utterances if line.role == "client"} == {scored}
        assert any("more than one client" in warning for warning in dialogue.warnings) == (choices.client is None)


def test_of_two_counsellors_the_user_picks_one(talk, write):
    transcript = read_transcript(
        write("a.txt", labelled(talk[:4], "Counselor A", "Rob") + labelled(talk[4:], "Counselor B", "Rob"))
    )
    with pytest.raises(NeedsChoice, match="more than one counsellor"):
        prepare(transcript)
    roles = {line.speaker: line.role for line in prepare(transcript, Choices("Counselor B")).utterances}
    assert roles == {"Counselor A": "other", "Rob": "client", "Counselor B": "therapist"}


@pytest.mark.parametrize(
    ("language", "asked", "answered"),
    [
        ("Spanish", "¿Qué le gustaría cambiar de su manera de beber?", "No sé, mi mujer dice que bebo demasiado."),
        (
            "German",
            "Was möchten Sie denn heute mit mir besprechen?",
            "Ich will eigentlich gar nicht aufhören zu rauchen.",
        ),
        ("Chinese", "你今天想和我谈些什么事情呢？", "我想戒烟，可是每次都坚持不下来。"),
        (
            "French",
            "What would you like to talk about today, then?",
            "Je voudrais arrêter de fumer, mais je n'y arrive pas.",
        ),
    ],
)
def test_another_language_is_refused_and_named(language, asked, answered, write, turns):
    with pytest.raises(NotEnglish, match=language):
        turns(write("a.txt", f"Therapist: {asked}\nClient: {answered}\n" * 2))


@pytest.mark.parametrize(
    "said",
    [
        "Metformin, lisinopril, atorvastatin, omeprazole, sertraline daily.",
        "Mm-hmm. Uh-huh. Mm. Hmm. Uh-huh. Mm-hmm. Oh. Mm-hmm. Uh-huh. Mm.",
        "Aye, ah dinnae ken, wee bit o bother wi drink, ye ken.",
    ],
)
def test_odd_english_is_not_refused(said, write, turns):
    assert turns(write("a.txt", f"Therapist: What do you take?\nClient: {said}"))[1] == ("client", said)


def test_the_users_choice_outranks_all_else(talk, write, turns):
    path = write("a.txt", labelled(talk, "Therapist", "Rob Lee"))
    assert [role for role, _ in turns(path, therapist="rob")[:2]] == ["client", "therapist"]
    with pytest.raises(ObserverError, match='"Therapist", "Rob Lee"'):
        turns(path, therapist="Sam")


def test_one_person_may_be_typed_in_several_ways(write):
    path = write("a.txt", "Therapist: So.\nclient: No.\nT: Why?\nCLIENT: Because.\nＴ: Oh.\nC: Yes.")
    assert len(read_transcript(path).speakers) == 2


def test_a_third_speaker_is_other_and_is_reported(talk, write):
    dialogue = prepare(read_transcript(write("a.txt", labelled(talk, "Ann", "Rob") + "Client's mother: Time to go.")))
    assert dialogue.utterances[-1].role == "other"
    assert "Other" in dialogue.warnings[-1]


def test_a_toss_up_names_the_flag_that_settles_it(write, turns):
    path = write("a.txt", "A: Hello.\nB: Hello.\nA: Nice day.\nB: Nice day.")
    with pytest.raises(ObserverError, match="--therapist NAME"):
        turns(path)
    assert turns(path, therapist="B")[0][0] == "client"


def test_no_speakers_names_the_flag_that_settles_it(talk, write, turns):
    path = write("a.txt", "\n".join(text for _, text in talk[1:]))
    with pytest.raises(ObserverError, match=r"names no speakers.*--first-speaker"):
        turns(path)
    assert turns(path, first_speaker="client") == talk[1:]


@pytest.mark.parametrize("first", ["therapist", "client"])
def test_roles_are_right_in_annomi_with_names_hidden(first, test_data):
    sessions = [session for session in annomi.read(test_data / "corpora") if session.split in ("dev", "test")]
    right = 0
    for session in sessions:
        lines = session.lines[[line.role for line in session.lines].index(first) :]
        rows = tuple(Turn("A" if line.role == first else "B", line.text) for line in lines)
        casting = guess_roles(Transcript(session.id, rows))
        right += casting.roles["A"] == first and not casting.question
    print(f"{first} first: {right} of {len(sessions)}")
    assert right >= 0.97 * len(sessions) > 0


def test_the_api_picks_which_client_is_scored(talk, write, fake_coder):
    rows = [("Therapist" if role == "therapist" else "Client 1", text) for role, text in talk]
    rows.append(("Client 2", "I want him to stop."))
    path = write("a.txt", "".join(f"{who}: {text}\n" for who, text in rows))
    for client, scored in [(None, "Client 1"), ("client 2", "Client 2")]:
        for analysis in (Observer().code(rows, client=client), Observer().analyse(path, client=client)):
            assert {line.speaker for line in analysis.utterances if line.role == "client"} == {scored}
