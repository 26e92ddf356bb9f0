"""Voices and roles from stand-in voiceprints."""

from collections import Counter
from types import SimpleNamespace

import pytest
from voices.stand_in_voices import Room

from mi_observer.observer_core.coding import ledger
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word
from mi_observer.observer_core.events import apply_events
from mi_observer.observer_core.roles import casting
from mi_observer.observer_core.speakers import speakers, voices
from mi_observer.observer_core.speakers.channels import ChannelSpeakers

BOTH = ("therapist", "client")


class StandInCoder:
    name = "stand-in"

    def code(self, context):
        return Coding("FN", {"FN": 1.0}, None, False)


@pytest.mark.parametrize("model", [{}, {"size": 256, "shared": 3.0, "scale": 0.01}, {"size": 512, "scale": 40.0}])
def test_two_voices_are_two_whatever_the_shape_of_the_embedding(model):
    room = Room(**model)
    room.talk(*BOTH * 20)
    assert room.roles() == room.truth
    assert room.speakers.doubt() is None


def test_voices_that_noise_blurs_are_two_if_they_take_turns_and_talk_as_the_two_roles():
    room = Room(size=256, apart=0.3)
    room.talk(*(["therapist"] * 4 + ["client"] * 4) * 8)
    assert room.speakers.doubt() is None
    assert sum(ours == true for ours, true in zip(room.roles(), room.truth, strict=True)) > 0.95 * len(room.truth)


def test_one_voice_that_reads_both_parts_stays_one():
    room = Room(size=256)
    for person in (["therapist"] * 4 + ["client"] * 4) * 8:
        room.say(person, sounds_like="therapist")
    assert room.speakers.doubt() == casting.ONE_VOICE


def test_the_client_may_speak_first():
    room = Room()
    room.talk("client", "client", *BOTH * 5)
    assert room.roles() == room.truth


def test_one_voice_stays_one_with_a_warning():
    room = Room()
    room.talk(*["therapist"] * 120)
    assert room.roles() == room.truth
    assert room.speakers.doubt() == casting.ONE_VOICE


@pytest.mark.parametrize(("much", "little"), [BOTH, BOTH[::-1]])
def test_someone_who_says_a_tenth_is_found(much, little):
    room = Room()
    room.talk(*([much] * 9 + [little]) * 6)
    assert room.roles() == room.truth


def test_a_voice_is_known_again_after_the_other_has_talked_for_ten_minutes():
    room = Room()
    room.talk(*BOTH * 6, *["therapist"] * 260)
    room.now += 300 * SAMPLE_RATE
    room.talk("client")
    assert room.roles() == room.truth


def test_an_mm_hm_over_the_others_sentence_is_the_listeners():
    room = Room()
    room.talk(*BOTH * 6)
    room.say("client", "I was thinking that maybe I")
    room.say("therapist", "Mm-hmm.", sounds_like="client")
    room.say("client", "could cut down a little.")
    assert room.roles() == room.truth


def test_a_third_voice_is_other_with_a_warning():
    room = Room()
    room.talk(*BOTH * 15, *("visitor", "client", "therapist") * 8)
    assert room.roles() == room.truth
    assert room.speakers.doubt() == casting.THIRD_VOICE


def test_a_few_odd_sounds_are_no_third_voice():
    room = Room()
    room.talk(*BOTH * 15, *("visitor", *BOTH * 3) * 3)
    assert sorted(room.speakers.roles().values()) == ["client", "therapist"]


def test_early_guesses_are_provisional_and_the_screen_is_put_right():
    room, lines, shown = Room(), ledger.Ledger(StandInCoder()), {}

    def show(*people):
        for person in people:
            room.say(person)
            since, words = room.speakers.changes()
            apply_events(lines.update(words, room.speakers.roles(), since), shown)
        return [shown[number].role for number in sorted(shown) for _ in shown[number].words]

    assert show(*BOTH) != room.truth
    assert room.speakers.provisional
    assert show(*BOTH * 8) == room.truth
    assert not room.speakers.provisional


def test_live_the_first_answer_is_guessed_to_be_the_clients():
    room = Room(may_guess=True)
    room.talk("therapist", "client")
    assert room.roles() == room.truth
    assert room.speakers.provisional


def test_a_guess_that_the_sound_does_not_bear_out_is_dropped():
    room = Room(may_guess=True)
    room.say("therapist")
    room.say("client", sounds_like="therapist")
    assert len(room.speakers.roles()) == 2
    room.speakers.stop_guessing()
    assert len(room.speakers.roles()) == 1
    assert room.speakers.doubt() == casting.ONE_VOICE


def test_the_enrolled_voice_is_the_therapist_though_the_words_say_nothing():
    for enrolled in BOTH:
        room = Room()
        room.speakers.enrol([room.voiceprint(enrolled) for _ in range(5)])
        for person in BOTH * 6:
            room.say(person, "The car is parked outside now.")
        assert [role == "therapist" for role in room.roles()] == [person == enrolled for person in room.truth]


def test_an_enrolled_voice_that_talks_like_a_client_gives_a_warning():
    room = Room()
    room.speakers.enrol([room.voiceprint("client") for _ in range(5)])
    room.talk(*BOTH * 8)
    assert room.speakers.doubt() == casting.ENROLLED_AS_CLIENT


def test_an_enrolled_voice_that_is_absent_changes_nothing():
    room = Room()
    room.speakers.enrol([room.voiceprint("visitor") for _ in range(5)])
    room.talk(*BOTH * 8)
    assert room.speakers.clinician is None
    assert room.roles() == room.truth


def test_the_users_swap_stands():
    room = Room()
    room.talk(*BOTH * 5)
    room.speakers.swap_roles()
    room.talk(*BOTH * 15)
    assert all(role != true for role, true in zip(room.roles(), room.truth, strict=True))


def test_the_last_of_three_hours_takes_no_more_work_than_the_first(monkeypatch):
    work = Counter()

    def count(module, name):
        function = getattr(module, name)

        def counted(items, *rest, **options):
            work[name] += len(items)
            return function(items, *rest, **options)

        monkeypatch.setattr(module, name, counted)

    count(voices, "find_people")
    count(speakers, "voice_of_each_word")
    count(ledger, "cut_utterances")
    count(ledger, "with_contexts")
    room, lines, periods = Room(size=32), ledger.Ledger(StandInCoder()), []
    for minute in range(30, 181, 30):
        work.clear()
        while room.now < minute * 60 * SAMPLE_RATE:
            for person in BOTH * 2:
                room.say(person)
            room.now += 20 * SAMPLE_RATE
            since, words = room.speakers.changes()
            lines.update(words, room.speakers.roles(), since)
        periods.append(work.copy())
    assert len(periods[-1]) == 4
    for name, amount in periods[-1].items():
        assert amount <= 1.2 * periods[1][name], name
    assert [word.speaker for line in lines.utterances for word in line.words] == [
        word.speaker for word in room.speakers.words()
    ]


@pytest.mark.parametrize("first", ["therapist", "client"])
def test_a_calls_channels_get_their_roles_from_the_words_until_a_person_swaps_them(first):
    said = {"therapist": "What would you like to talk about today?", "client": "My doctor says I drink too much."}
    second = "client" if first == "therapist" else "therapist"
    call = ChannelSpeakers(first_is_therapist=False)
    for turn, role in enumerate([first, second] * 2):
        words = [Word(text, "", 100 * turn + at, 100 * turn + at + 1) for at, text in enumerate(said[role].split())]
        call.note(SimpleNamespace(channel=turn % 2, start=100 * turn), words)
        assert list(call.roles().values()) == [first, second] and call.provisional == (turn == 0)
    call.swap_roles()
    assert list(call.roles().values()) == [second, first] and call.doubt() is None
