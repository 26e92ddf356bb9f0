"""How far two coders agree. The model is one of the coders."""

from collections import defaultdict
from dataclasses import dataclass

from mi_observer.observer_core.codes import Code, Role
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.review.reviewed import Line, Reviewed, code_in


@dataclass(frozen=True)
class Agreement:
    table: dict[tuple[Code, Code], list[int]]  # (the first coder's code, the second's): rows
    blind: int  # lines that each person among the two coded blind

    @property
    def lines(self) -> int:
        return sum(map(len, self.table.values()))

    @property
    def same(self) -> int:
        return sum(len(rows) for (first, second), rows in self.table.items() if first == second)

    @property
    def kappa(self) -> float | None:
        """Cohen's. None with no lines, or when both used one and the same code throughout."""
        cells = self.table.items()
        by_chance = sum(len(a) * len(b) for (first, _), a in cells for (_, second), b in cells if first == second)
        room = self.lines**2 - by_chance
        return (self.same * self.lines - by_chance) / room if room else None


def coders(reviewed: Reviewed) -> list[Person]:
    return [*{entry.author.id: entry.author for entry in reviewed.of("code")}.values(), MODEL]


def agreement(reviewed: Reviewed, first: Person, second: Person, role: Role) -> Agreement:
    """One role at a time: the roles share no code, so pooling them would flatter kappa."""
    table: dict[tuple[Code, Code], list[int]] = defaultdict(list)
    blind = 0
    for row in reviewed.counted:
        line = reviewed.lines[row]
        if line.said.role == role and (one := _code(line, first)) and (other := _code(line, second)):
            table[one, other].append(row)
            blind += all(entry.blind for person in (first, second) if (entry := line.code_by(person.id)))
    return Agreement(dict(table), blind)


def _code(line: Line, coder: Person) -> Code | None:
    if coder == MODEL:
        return line.modelled.code
    entry = line.code_by(coder.id)
    return code_in(entry) if entry else None
