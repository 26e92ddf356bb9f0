"""The JSON of speech recognisers.

Whisper, WhisperX, AssemblyAI, Deepgram and most others hold a list of segments or of words, under keys that mean the
same. Amazon Transcribe keeps its speakers apart from its words.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from mi_observer.observer_core.formats.errors import NotATranscript, SpeechWouldBeLost
from mi_observer.observer_core.formats.prose import is_sentence
from mi_observer.observer_core.formats.source import check_brackets, check_words, whole_characters
from mi_observer.observer_core.formats.times import in_true_units, parse_time
from mi_observer.observer_core.formats.transcript import Block, Content, words_in

Record = Mapping[str, Any]
# In lower case, without underscores. Where a record has several, the first here wins.
_TEXT = (
    "text",
    "transcript",
    "punctuatedword",
    "utterance",
    "sentence",
    "content",
    "word",
    "words",
    "message",
    "value",
)
_SPEAKER = ("speakername", "speakerdisplayname", "speaker", "speakerlabel", "speakerid", "participantrole", "role")
_CHANNEL = ("channel", "channellabel")
_START = ("start", "starttime", "startms", "startoffset", "beginoffsetmillis", "begin", "ts", "from")
_END = ("end", "endtime", "endms", "endoffset", "endoffsetmillis", "endts", "to")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def parsed_json(text: str, name: str) -> Any:
    """A document, or a list of them if each line holds one."""
    check_brackets(_STRING.sub("", text), name)
    try:
        if re.match(r"\s*\{[^\n]*\}[ \t]*\n\s*\{", text):
            return json.loads("[" + re.sub(r"\}[ \t]*\n(?=\s*\{)", "},\n", text) + "]")
        return json.loads(text)
    except ValueError as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise NotATranscript(f"{name} is JSON that is damaged or cut off{where}. Export it again.") from error


def recogniser_content(document: Any, name: str) -> Content:
    top = _keyed(document) if isinstance(document, dict) else {}
    results = _keyed(top["results"]) if isinstance(top.get("results"), dict) else {}
    lists = list(_lists(document))
    for records in lists:
        check_words(sum(text.count(" ") for each in records if (text := _first(each, _TEXT, str))), name)
    readings = list(filter(None, [*map(_blocks, lists), _amazon_words(results), _deepgram_channels(results)]))
    if not readings:
        raise NotATranscript(f"{name} is JSON, but holds no transcript that can be read. Export it as text or VTT.")
    most = max(map(_size, readings))
    # Of the lists that hold all the speech: one that tells speakers apart, and then the one in the longest pieces.
    whole = [blocks for blocks in readings if _size(blocks) >= 0.9 * most]
    blocks = max(whole, key=lambda blocks: (len({each.speaker for each in blocks} - {""}) > 1, -len(blocks)))
    if isinstance(full := top.get("text"), str) and len(full.split()) > 1.1 * _size(blocks) + 2:
        raise SpeechWouldBeLost(f"The segments of {name} lack words that its full text has. Export it again.")
    return Content(
        in_true_units(_in_sentences(blocks) if _size(blocks) < 1.2 * len(blocks) else blocks), "rows", "segment"
    )


def _lists(value: Any, depth: int = 0) -> Iterator[list[Record]]:
    if isinstance(value, dict) and depth < 8:
        for inner in value.values():
            yield from _lists(inner, depth + 1)
    elif isinstance(value, list) and (records := _records(value)):
        yield records
        if len(records) <= 2:  # such as channels, or alternatives
            for record in records:
                yield from _lists(record, depth + 1)
        yield [word for record in records for word in _words_of(record)]


def _records(value: Any) -> list[Record]:
    return [_keyed(each) for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _keyed(record: Record) -> Record:
    return {key.lower().replace("_", ""): value for key, value in record.items()}


def _words_of(segment: Record) -> list[Record]:
    """A word is its segment's speaker's, unless it names its own."""
    speaker = {key: segment[key] for key in _SPEAKER if key in segment}
    return [{**speaker, **word} for word in _records(_first(segment, ["words", "elements"], list))]


def _amazon_words(results: Record) -> list[Block]:
    def inner(record: Any, *keys: str) -> list[Record]:
        found = [record]
        for key in keys:
            values = [_keyed(each).get(key) for each in found if isinstance(each, dict)]
            found = [each for value in values for each in (value if isinstance(value, list) else [value])]
        return _records(found)

    speakers = {str(each.get("starttime")): each for each in inner(results, "speakerlabels", "segments", "items")}
    channels = inner(results, "channellabels", "channels")
    items = [{**each, **item} for each in channels for item in inner(each, "items")] or inner(results, "items")
    words = [
        {**speakers.get(str(item.get("starttime")), {}), **item, **choice}
        for item in items
        for choice in inner(item, "alternatives")[:1]
    ]
    return _interleaved(words) if channels else _blocks(words)


def _deepgram_channels(results: Record) -> list[Block]:
    """With a channel for each person, the speakers' numbers begin again in each."""
    channels = _records(results.get("channels"))
    words = [
        {**word, "speaker": f"Channel {number}"}
        for number, channel in enumerate(channels if len(channels) > 1 else (), 1)
        for choice in _records(channel.get("alternatives"))[:1]
        for word in _words_of(choice)
    ]
    return _interleaved(words)


def _interleaved(words: Sequence[Record]) -> list[Block]:
    """Channels one after the other, as sentences in the order in which they began."""
    sentences = sorted(_in_sentences(_blocks(words)), key=lambda block: block.start or 0)
    return [replace(block, number=number) for number, block in enumerate(sentences, 1)]


def _blocks(records: Sequence[Record]) -> list[Block]:
    blocks: list[Block] = []
    for keys in (_SPEAKER, _CHANNEL):
        speakers = [_speaker(record, keys) for record in records]
        if len(set(speakers) - {""}) > 1:
            break
    else:
        speakers = [_speaker(record, _SPEAKER) for record in records]
    for number, (record, speaker) in enumerate(zip(records, speakers, strict=True), 1):
        if text := whole_characters(_first(record, _TEXT, str) or "").strip():
            if blocks and not words_in(text) and len(text) < 4:  # punctuation, as an item of its own
                blocks[-1] = replace(blocks[-1], text=blocks[-1].text + text)
            else:
                blocks.append(Block(number, text, speaker or _commonest_speaker(record), *_times(record)))
    return blocks


def _speaker(record: Record, keys: Sequence[str]) -> str:
    speaker = whole_characters(str(found)) if (found := _first(record, keys, (str, int))) is not None else ""
    return f"Speaker {speaker}" if speaker.isdecimal() else speaker


def _commonest_speaker(segment: Record) -> str:
    return next(iter(Counter(filter(None, (_speaker(w, _SPEAKER) for w in _words_of(segment)))).most_common(1)), ("",))[
        0
    ]


def _times(record: Record) -> tuple[int | None, int | None]:
    span = _first(record, ["timestamps", "timestamp"], (dict, list))
    record = (
        _keyed(span) if isinstance(span, dict) else dict(zip(("start", "end"), span, strict=False)) if span else record
    )
    start, end = (_first(record, keys, (str, int, float)) for keys in ([*_START, "timestamp", "time"], _END))
    return parse_time(str(start)), parse_time(str(end))


def _first(record: Record, keys: Sequence[str], kind: type | tuple[type, ...]) -> Any:
    return next((record[key] for key in keys if isinstance(record.get(key), kind)), None)


def _in_sentences(words: list[Block]) -> list[Block]:
    keys, speaker, sentence = [], "", 0
    for word in words:
        speaker = word.speaker or speaker
        keys.append((speaker, sentence))
        sentence += is_sentence(word.text)
    sentences = []
    for (speaker, _), pairs in groupby(zip(keys, words, strict=True), lambda pair: pair[0]):
        said = [word for _, word in pairs]
        sentences.append(Block(said[0].number, " ".join(w.text for w in said), speaker, said[0].start, said[-1].end))
    return sentences


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text.split()) for block in blocks)
