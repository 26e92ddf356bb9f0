from mi_observer.observer_core.agreement.sessions import told_apart
from mi_observer.observer_core.review.coders import Coders
from mi_observer.observer_core.review.entries import Entry, Person


def test_namesakes_whose_ids_begin_alike_are_still_told_apart():
    people = [Person(each, "Sam Lee") for each in ("abcd10", "abcd20", "ffff00")]
    entries = [Entry("capacity", person, order, choice="supervisor") for order, person in enumerate(people)]
    names = [person.name for person in Coders(entries, Person("owner", "Ana")).people]
    assert names == ["Sam Lee (ABCD1)", "Sam Lee (ABCD2)", "Sam Lee (FFFF)"]


def test_so_are_those_who_never_met_in_one_session():
    people = [Person("abcd10", "Sam Lee"), Person("abcd20", "Sam Lee (ABCD2)"), Person("ffff00", "Ana (FFFF)")]
    assert [person.name for person in told_apart(people)] == ["Ana", "Sam Lee (ABCD1)", "Sam Lee (ABCD2)"]
