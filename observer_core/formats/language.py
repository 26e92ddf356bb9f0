"""Is a transcript in English? The coder gives confident nonsense for anything else."""

import re
from collections import Counter
from functools import cache
from typing import Any

from mi_observer.observer_core.formats.errors import NotEnglish
from mi_observer.observer_core.formats.transcript import Transcript

# Common in English, and rare in other languages. Text that is full of them needs no model, which is slow to load.
_COMMON = (
    "about and any are at be because been but can could did don't from get going got had has have here how i'm if it "
    "it's just know like more much my not now okay one out really right she should some that that's the them then "
    "there they thing things think this up want was well were what when which why with would yeah yes you you're your"
)
COMMON_WORDS = frozenset(_COMMON.split())
_NAMES = {
    **{"ar": "Arabic", "cy": "Welsh", "da": "Danish", "de": "German", "es": "Spanish", "fr": "French", "hi": "Hindi"},
    **{"it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian", "pl": "Polish"},
    **{"pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "tr": "Turkish", "vi": "Vietnamese", "zh": "Chinese"},
}
_PASSAGE, _MOST_PASSAGES, _FEWEST_BYTES = 200, 300, 30
_TOO_MUCH = 0.3  # of a main speaker's passages


def check_english(transcript: Transcript) -> list[str]:
    """Refuses it, or gives a warning if only a little is in another language."""
    said: dict[str, list[str]] = {}
    for turn in transcript.turns:
        said.setdefault(turn.speaker, []).append(turn.text)
    found = [[_language(passage) for passage in _passages(" ".join(texts))] for texts in said.values()]
    others = Counter(language for languages in found for language in languages if language)
    if not others:
        return []
    name = _NAMES.get(others.most_common(1)[0][0], "another language")
    main = [languages for languages in found if len(languages) >= max(map(len, found)) / 5]
    if any(sum(map(bool, languages)) > _TOO_MUCH * len(languages) for languages in main):
        raise NotEnglish(f"{transcript.name} is not in English: it reads as {name}. Only English can be coded.")
    return [f"Part of {transcript.name} is not in English: it reads as {name}. Its codes there mean nothing."]


def _passages(text: str) -> list[str]:
    count = max(len(text) // _PASSAGE, 1)
    size = len(text) // count + 1
    return [text[index * size : (index + 1) * size] for index in range(0, count, count // _MOST_PASSAGES + 1)]


def _language(passage: str) -> str | None:
    """None for English, and for what is too short or too odd to tell."""
    words = re.findall(r"[^\W\d_]+(?:'\w+)?", passage.lower().replace("’", "'"))
    if len("".join(words).encode()) < _FEWEST_BYTES or sum(word in COMMON_WORDS for word in words) >= 0.2 * len(words):
        return None
    ranked = _identifier().rank(" ".join(words))
    english = sum(chance for language, chance in ranked if language in ("en", "pcm", "zxx"))
    is_clear = english < 0.02 and sum(chance for _, chance in ranked[:3]) > 0.6  # close languages share the chance
    return next((language for language, _ in ranked[:2] if language in _NAMES), "other") if is_clear else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
