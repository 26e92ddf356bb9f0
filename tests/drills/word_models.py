"""Stand-ins that go by single words. Like a real coder, this one is taken in by a reflective stem."""

import re
import zlib

import numpy as np

from mi_observer.observer_core.codes import THERAPIST_CODES
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.drills.wording import content_of

RULES = {
    r"^(It sounds like|So you)": "REC",
    r"^May I": "MIA",
    r"^(What|How)": "QUO",
    r"\?$": "QUC",
    r"^You (should|idiot)": "MIN",
    r"courage|your choice": "MIA",
    r"feel|matters": "REC",
    r"^You": "RES",
    r"": "GI",
}


class WordCoder:
    name = "words"

    def __init__(self, sure=0.93, **fields):
        self._sure, self._fields = sure, fields

    def code(self, context):
        code = next(code for pattern, code in RULES.items() if re.search(pattern, context[-1][1]))
        chances = {each: self._sure if each == code else (1 - self._sure) / 7 for each in THERAPIST_CODES}
        return Coding(code, chances, code == "MIA" or None, self._sure < 0.5, **self._fields)


def embed(text):
    vector = np.full(512, 1e-4, np.float32)
    vector[[zlib.crc32(word.encode()) % 512 for word in content_of(text)]] = 1
    return vector / np.linalg.norm(vector)
