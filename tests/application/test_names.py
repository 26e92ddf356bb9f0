import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]


def types_in(path):
    """Public classes, and aliases, which are named like them."""
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
        for name in [node.name] if isinstance(node, ast.ClassDef) else [getattr(each, "id", "") for each in targets]:
            if re.match("[A-Z].*[a-z]", name):
                yield name


def test_no_two_types_share_a_name():
    places = defaultdict(list)
    for package in ("app", "observer_core", "training"):
        for path in (ROOT / package).rglob("*.py"):
            for name in types_in(path):
                places[name].append(str(path.relative_to(ROOT)))
    assert {"Session", "Role"} <= places.keys()
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
