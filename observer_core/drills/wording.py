"""What the words of a reply show by themselves, with no model."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

LONGEST_REPLY = 600  # characters
_STEM = 5  # letters
_FEWEST_IN_A_CLAUSE = 3  # words
_FEWEST_PAIRS = 5
# Grammar, fillers and intensifiers, with no apostrophes: what is left when these go is what a reply says.
_GRAMMAR = """
a about actually after again ah all also am an and any are arent as at basically be because been before being but by
can cannot cant could couldnt did didnt do does doesnt dont er erm for from had hadnt has hasnt have havent having he
hed her here hers herself hes him himself his hm hmm honestly how hows huh i id if ill im in into is isnt it its itself
ive just like literally may me mhm might mine mm mmm my myself no not now of off oh ok okay on or our ours out quite
really right shall she shed shes so some than that thats the their theirs them then there theres these they theyd
theyll theyre theyve this those to too totally truly uh um up us very was wasnt we well were werent weve what whats when
where which while who why will with wont would wouldnt yeah yep yes you youd youll your youre yours yourself youve
"""
_FUNCTION_WORDS = frozenset(_GRAMMAR.split())
_FILLERS = r"(?:(?:so|and|but|well|oh|okay|ok|right|um|uh|yeah)\b\W*)*"
_OPENINGS = (
    r"(?:(?:it|that|this) )?(?:almost |kind of |really )?(?:sounds?|seems?|looks|appears) (?:to me )?"
    r"(?:like|as if|as though|that)",
    r"(?:from )?what (?:i(?:'?m| am) hearing|i hear|you(?:'?re| are) (?:saying|telling me))(?: you say\w*)?(?: is)?",
    r"i(?: hear|'?m hearing| am hearing| sense| get the (?:sense|feeling|impression))(?: you saying)?",
    r"you(?:'?re| are) (?:saying|telling me)",
    r"in other words|if i understand(?: you)?(?: right| correctly)?",
)
_REFLECTIVE_STEM = re.compile(rf"{_FILLERS}(?:(?:{'|'.join(_OPENINGS)})\b(?: that\b(?!'))?\W*)?", re.IGNORECASE)
_ASKS = re.compile(
    rf"{_FILLERS}(?:(?:what|how|why|where|who|which)\b(?! (?:i|you|he|she|we|they|happened to)\b)"
    r"|(?:do|does|did|is|are|was|were|have|has|can|could|may|shall|will|would|should)(?:n'?t)? "
    r"(?:i|you|it|we|that|there|he|she|they)\b)",
    re.IGNORECASE,
)
_JOINT = re.compile(r"[;:–—]| - |, (?:and|so|which means)\b|\b(?:but|though|however)\b", re.IGNORECASE)


def tidied(reply: str) -> str:
    """As it would stand in a transcript, however it was typed: the coder reads capitals and full stops."""
    text = unicodedata.normalize("NFKC", reply).translate(str.maketrans("‘’`“”", "'''\"\""))
    visible = "".join(each for each in text if each.isprintable() or each.isspace())
    text = " ".join(visible.split()).strip('" ')
    text = re.sub(r"\bi\b", "I", text.lower() if text.isupper() else text)
    text = re.sub(r"(?<=[a-z]{2}[.?!])(?=[A-Za-z]{2})", " ", re.sub(r" (?=[.,?!])", "", text))
    text = re.sub(r"(?:^|(?<=[^.][.?!] ))[a-z]", lambda letter: letter[0].upper(), text)
    if not text[-1:].isalnum():
        return text
    return text + ("?" if _ASKS.match(re.split(r"[.?!] ", text)[-1]) else ".")


def without_stem(sentence: str) -> str:
    """“It sounds like you should stop.” is “You should stop.”"""
    stem = _REFLECTIVE_STEM.match(sentence)
    return _capitalised(sentence[stem.end() :] if stem else sentence)


def last_clause(sentence: str) -> str:
    """Where a push hides behind a true reflection. Empty if the sentence has only one."""
    *earlier, last = _JOINT.split(sentence)
    return without_stem(last.strip(" ,")) if earlier and len(last.split()) >= _FEWEST_IN_A_CLAUSE else ""


def content_of(text: str) -> set[str]:
    return set(_content(text))


def says_something(sentence: str) -> bool:
    """A stem, a sound or a row of key words does not."""
    words = _words(without_stem(sentence))
    return len(set(words)) > 1 and bool(set(words) - _FUNCTION_WORDS) and not _is_a_list(words)


def copied_share(sentence: str, sources: Iterable[str]) -> float:
    """Of what it says. Turning “I” into “you” changes nothing."""
    own = content_of(without_stem(sentence))
    return len(own & content_of(" ".join(sources))) / len(own) if own else 0.0


def copied_in_order(sentence: str, sources: Iterable[str]) -> float:
    """The share of its pairs of words. A few words of padding change little."""
    own = set(pairwise(_content(without_stem(sentence))))
    return len(own.intersection(pairwise(_content(" ".join(sources))))) / max(len(own), _FEWEST_PAIRS)


def _content(text: str) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in _words(text) if word not in _FUNCTION_WORDS]


def _is_a_list(words: list[str]) -> bool:
    return len(words) > _FEWEST_IN_A_CLAUSE + 1 and _FUNCTION_WORDS.isdisjoint(words)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub("['’]", "", text.lower()))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
