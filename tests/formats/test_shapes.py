import csv
import datetime
import json
import zipfile
import zlib
from io import StringIO

import docx
import openpyxl
import pytest

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats import source
from mi_observer.observer_core.formats.coded_table import CodedLine, read_coded_table
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.reading import read_transcript

NAMES = {"therapist": "Ana de Souza", "client": "Rob's iPhone"}
# name: (what comes first, each turn, what comes last)
SHAPES = {
    "plain.txt": ("", "{name}: {text}\n", ""),
    "titled.txt": (
        "Role play: smoking\nDate: 3 March 2026\nTherapist: Dr Ana Souza\nClient: R.B.\n\n",
        "{t}: {text}\n\n",
        "[ends]",
    ),
    "cast.txt": ("Therapist: Ana Souza\nClient: R.B.\n\n", "{role}: {text}\n", "\nPage 1 of 1"),
    "numbered.txt": ("", "{t}{n}: {text}\n", ""),
    "listed.txt": ("", "{n}. {role}: {text}\n", ""),
    "tight.txt": ("", "{t}:{text}\n", ""),
    "bold.md": ("# Session 2\n", "**{role}:** {text}\n\n", ""),
    "dashes.txt": ("", "{t} - {text}\n", ""),
    "tabs.txt": ("", "{role}\t{text}\n", ""),
    "brackets.txt": ("", "[{name}] {text}\n", ""),
    "below.txt": ("", "{role}:\n{text}\n\n", ""),
    "bare.txt": ("", "{name}\n{text}\n\n", ""),
    "stamped.txt": ("", "[00:00:{s}] {name}: {text}\n", ""),
    "rev.txt": ("", "{name} (00:{s}):\n{text}\n\n", ""),
    "after.txt": ("", "{name}: [00:{s}] {text}\n", ""),
    "otter.txt": (
        "Tue, Mar 03, 2026 2:00PM • 1:00\nSPEAKERS\nAna, Rob\n\n",
        "{name}  0:{s}  \n{text}\n\n",
        "Transcribed by https://otter.ai",
    ),
    "meet.txt": (
        "Check-in (2026-03-03 14:00 GMT) - Transcript\nAttendees\nAna, Rob\nTranscript\n00:00:00\n",
        "{name}: {text}\n",
        "Meeting ended after 00:01:00\nThis editable transcript was computer generated.",
    ),
    "zoom.txt": ("", "[{name}] 14:00:{s}\n{text}\n\n", ""),
    "zoom-old.txt": ("", "14:00:{s} {name}: {text}\n", ""),
    "teams-old.txt": ("", "0:0:{s}.0 --> 0:0:{e}.50\n{name}\n{text}\n", ""),
    "zoom.vtt": ("WEBVTT\n\nNOTE made up\n\n", "{n}\n00:00:{s}.000 --> 00:00:{e}.000\n{name}: {text}\n\n", ""),
    "teams.vtt": ("WEBVTT\n\n", "a-b/{n}-0\n00:{s}.000 --> 00:{e}.000 align:start\n<v {name}>{text}</v>\n\n", ""),
    "film.srt": ("\n", "{n}\n00:00:{s},000 --> 00:00:{e},000\n<i>{name}: {text}</i>\n \n", ""),
    "clean.csv": ("speaker,text\n", '{name},"{text}"\n', ""),
    "excel.csv": ("sep=;\nPractice, week 2;;\n;;\n TIME ;SPEAKER;Text\n", "0:{s};{role};{text}\n;;\n", "Total;6;"),
    "unquoted.csv": ("Speaker, Text\n", "{role}, {text}\n", ""),
    "headless.csv": ("", '{n},0:{s},{name},"{text}"\n', ""),
    "strange.csv": ("Was gesagt wurde|Wer\n", "{text}|{name}\n", ""),
    "pasted.csv": ("", '"{t}: {text}"\n', ""),
    "unicode.txt": ("Who\tUtterance\n", "{t}\t{text}\n", ""),
}


def shaped(shape, talk):
    first, each, last = SHAPES[shape]
    fields = [
        {"n": n + 1, "s": f"{8 * n + 2:02}", "e": f"{8 * n + 9:02}", "t": role[0].upper(), "role": role.title()}
        | {"name": NAMES[role], "text": text}
        for n, (role, text) in enumerate(talk)
    ]
    return first + "".join(each.format(**row) for row in fields) + last


def test_every_sample_gives_the_expected_dialogue(test_data, turns):
    folder = test_data / "transcripts"
    expected = [(turn["role"], turn["text"]) for turn in json.loads((folder / "expected.json").read_bytes())]
    samples = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".json"]
    assert len(samples) >= 11
    assert {path.name: turns(path) for path in samples} == {path.name: expected for path in samples}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_dialogue_however_it_is_saved(shape, talk, write, turns):
    for encoding, end in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]:
        assert turns(write(shape, shaped(shape, talk).replace("\n", end), encoding)) == talk
    assert turns(write(shape.upper(), shaped(shape, talk[1:]))) == talk[1:]  # the client speaks first


def test_utf8_is_never_taken_for_another_encoding(write, turns):
    assert turns(write("a.txt", "Client: café 敛苟潦烘\nTherapist: ñ"))[0] == ("client", "café 敛苟潦烘")


@pytest.mark.parametrize(("shape", "first"), [("zoom.vtt", 2), ("otter.txt", 2), ("excel.csv", 2), ("zoom.txt", 0)])
def test_times_are_kept(shape, first, talk, write):
    dialogue = prepare(read_transcript(write(shape, shaped(shape, talk))))
    assert dialogue.utterances[0].start == first * SAMPLE_RATE
    assert dialogue.utterances[2].start == (first + 8) * SAMPLE_RATE
    assert dialogue.needs_aligning == (shape == "zoom.txt")


def test_a_clock_may_pass_midnight(write):
    path = write("a.txt", "[Client] 23:59:58\nI am tired.\n\n[Therapist] 00:00:03\nIt is late.\n")
    assert [row.start for row in read_transcript(path).turns] == [0, 5 * SAMPLE_RATE]


def test_times_out_of_order_give_no_line_that_ends_before_it_begins(write):
    text = "[5:00] Therapist: Go on.\n[5:20] Client: I think\n[{}] Client: I do.\n[5:30] Therapist: You do."
    assert all(
        line.start <= line.end for line in prepare(read_transcript(write("a.txt", text.format("5:10")))).utterances
    )
    restarted = prepare(read_transcript(write("a.txt", text.format("0:10"))))
    assert (restarted.duration, restarted.warnings) == (None, ("The times go back at line 3, so they were not used.",))


def test_a_mistyped_time_does_not_stop_the_reading(write, turns):
    assert [role for role, _ in turns(write("a.txt", "Therapist: Go on. #00:00:121-4#\nClient: I will."))] == [
        "therapist",
        "client",
    ]


def test_wrapped_lines_stay_with_their_speaker(write, turns):
    text = "T: How was it?\nC: Bad, and\nhere is the thing: I was up at\n3:30 again.\nT: You are worn out.\nC: Yes."
    assert turns(write("a.txt", text))[1] == ("client", "Bad, and here is the thing: I was up at 3:30 again.")


def test_a_transcribers_note_is_no_speaker_and_accents_are_composed(write, turns):
    text = "Client  0:01\n[inaudible 0:02]\nTherapist  0:04\nCafe\u0301?\nClient  0:06\n[inaudible 0:07]"
    assert turns(write("a.txt", text)) == [("therapist", "Caf\u00e9?")]
    passages = read_transcript(write("a.txt", text)).set_aside.passages
    assert [passage.text for passage in passages] == ["[inaudible 0:02]", "[inaudible 0:07]"]


def test_one_word_turns_at_the_top_are_speech(write, turns):
    text = "Therapist: Hello Rob\nClient: Hi\nTherapist: How are you\nClient: Fine\nTherapist: Go on"
    assert len(turns(write("a.txt", text))) == 5


def test_captions_are_joined_and_their_repeats_dropped_and_reported(write):
    cues = [
        "Client: I think I",
        "Client: I think I should stop",
        "should stop\nbefore the baby",
        "before the baby\ncomes.",
    ]
    cues += ["Therapist: No.", "Therapist: No.", "[music]"]
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    dialogue = prepare(read_transcript(write("a.srt", text + "9\n00:00:xx --> 00:00:10,000\nClient: Lost.\n")))
    assert [line.text for line in dialogue.utterances] == [
        "I think I should stop before the baby comes.",
        "No.",
        "No.",
        "Lost.",
    ]
    assert dialogue.warnings[:3] == (
        "The time could not be read in line 32. Its words were kept.",
        "Set aside what is not speech, such as titles and notes, in line 29.",
        "Set aside 8 words that the captions repeated.",
    )


def test_what_is_left_out_is_reported_without_quoting_it(talk, write):
    transcript = read_transcript(write("a.txt", shaped("titled.txt", talk)))
    assert transcript.warnings == ("Set aside what is not speech, such as titles and notes, in line 1, 2, 3, 4, 18.",)


def test_word_paragraphs_and_tables(talk, tmp_path, turns):
    prose, grid = docx.Document(), docx.Document()
    prose.add_paragraph("Weekly-Meeting Recording\nMarch 3, 2026, 2:00PM\n1m 2s\nAna started transcription")
    table = grid.add_table(0, 2)
    for number, (role, text) in enumerate(talk):
        prose.add_paragraph(f"\nSouza, {role[0].upper()}ia (Guest)   0:{8 * number:02}\n{text}")
        table.add_row().cells[0].text, table.rows[-1].cells[1].text = role, text
    for document in (prose, grid):
        document.save(tmp_path / "a.docx")
        assert turns(tmp_path / "a.docx") == talk


def test_a_workbook_with_a_cover_sheet_real_times_and_merged_speakers(talk, tmp_path, turns):
    book = openpyxl.Workbook()
    book.active.append(["Supervision, spring term"])
    sheet = book.create_sheet()
    for row in [["Session 2"], [], [None, "Time", "Speaker", "Text"]]:
        sheet.append(row)
    for number, (role, text) in enumerate(talk):
        first, _, rest = text.partition(" ")
        sheet.append([None, datetime.time(0, 0, 8 * number), role.upper(), first])
        sheet.append([None, datetime.timedelta(seconds=8 * number + 1), None, rest])
    book.save(tmp_path / "a.xlsx")
    assert turns(tmp_path / "a.xlsx") == talk
    assert read_transcript(tmp_path / "a.xlsx").turns[3].start == 9 * SAMPLE_RATE


def test_kept_rows_are_not_split_joined_dropped_or_changed(write):
    rows = [
        ("client", "One.  Two?"),
        ("client", "and so"),
        ("client", "and so"),
        ("client", ""),
        ("client", "[sighs]\nok "),
    ]
    csv.writer(text := StringIO()).writerows([("speaker", "text"), *rows])
    dialogue = prepare(read_transcript(write("a.csv", text.getvalue())), Choices("therapist", keep_rows=True))
    assert [(line.role, line.text) for line in dialogue.utterances] == rows
    assert not dialogue.warnings


def test_a_persons_codes_stay_with_their_rows(write):
    text = "Speaker,Text,MISC code\nT,Well done. Truly.,af\nC,I want to.,D+\nT,Why?,\nC,Because.,OQ\nT,Stop.,XX\n"
    dialogue = prepare(read_transcript(write("a.csv", text)))
    assert dialogue.codings == {"": {0: ("MIA", True), 1: ("CHANGE", None)}}
    assert dialogue.utterances[0].text == "Well done. Truly."
    assert "row 5, 6" in dialogue.warnings[-1]


def test_a_coded_table_is_read_by_session_and_refused_for_a_slip(write):
    text = "session,speaker,text,code\n1,P,Hello.,FI\n1,C,Hello.,N\n2,P,Hello.,FN\n2,C,Hello.,RES\n2,P,Yes.,\n"
    sessions = read_coded_table(write("a.csv", text))
    assert sessions["1"][0] == CodedLine("therapist", "Hello.", "MIA", False)
    assert [(line.role, line.code) for line in sessions["2"]] == [
        ("client", "FN"),
        ("therapist", "RES"),
        ("client", None),
    ]
    with pytest.raises(ObserverError, match="row 7"):
        read_coded_table(write("a.csv", text + "2,C,So.,ZZ\n"))


def test_unclear_columns_are_settled_by_naming_them(talk, write):
    path = write("a.csv", "a,b,c\n" + "".join(f'{"xy"[n // 3]},{"yx"[n % 2]},"{t}"\n' for n, (_, t) in enumerate(talk)))
    with pytest.raises(ObserverError, match="--columns"):
        prepare(read_transcript(path))
    assert [row.text for row in read_transcript(path, "speaker=B, text=3").turns] == [text for _, text in talk]
    headless = write("b.csv", path.read_bytes().partition(b"\n")[2])
    assert len(read_transcript(headless, "speaker=2,text=3").turns) == len(talk)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n\n", "no dialogue"),
        ("a.csv", b"speaker,text\n", "no dialogue"),
        ("a.csv", b"time,speaker\n0:01,T\n0:02,C\n", "which columns"),
        ("a.csv", b'speaker,text\nT,"Hello\nC,Hi\nT,So\n', "Row 2 .* quotation mark"),
        ("a.txt", bytes(range(256)), "not text"),
        ("a.docx", b"PK\3\4 cut off", "damaged"),
        ("a.xlsx", b"plain words", "damaged"),
        ("a.json", b"[1, 2]", "holds no transcript"),
        ("a.json", b'{"format": 1}', "not a whole result"),
        ("a.json", b'{"format": 2}', "newer"),
        ("a.json", b'{"segments": [\n{"text": "Hi', "cut off at line 2"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("a.pdf", b"%PDF-1.4 cut off", "damaged PDF"),
        ("a.xml", b"<?xml version='1.0'?><tt></tt>", "XML"),
        ("a.json", b"[" * 100_000, "200 levels"),
        ("a.rtf", b"{\\rtf1" + b"{" * 100_000, "200 levels"),
        ("a.html", b"<div>" * 100_000, "200 levels"),
        ("a.html", b"<br>" * (source.MOST_PARTS + 1), "2,000,000 tags"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj<<>>stream\n" + zlib.compress(bytes(21 * 2**20), 1), "unpacked pages"),
        ("a.txt", b"T: a\n" * (source.MOST_ROWS + 1), "200,000 lines"),
        ("a.txt", b"T: " + b"a " * (source.MOST_WORDS + 1), "500,000 words"),
        ("a.txt", b"a" * (source.MOST_MEGABYTES * 2**20 + 1), "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_a_line_that_names_the_cause(name, content, cause, write):
    with pytest.raises(ObserverError, match=cause):
        prepare(read_transcript(write(name, content)))


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(source.MOST_UNPACKED_MEGABYTES * 2**20 + 1))
    with pytest.raises(ObserverError, match="unpacked"):
        read_transcript(tmp_path / "a.docx")


def test_a_role_whose_only_rows_are_blank_keeps_them(write):
    path = write("a.csv", "speaker,text\ntherapist,How are you?\nclient,\nClient leaves,\n")
    lines = prepare(read_transcript(path), Choices(keep_rows=True)).utterances
    assert [(line.role, line.text) for line in lines] == [("therapist", "How are you?"), ("client", "")]


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        ("therapist,  How much?\nclient,Well, 1,000 or so.", ["  How much?", "Well, 1,000 or so."]),
        ('therapist, How much?\nclient, "Well, 1,000 or so."', ["How much?", "Well, 1,000 or so."]),
        ("therapist, How much?\nclient, Well, a lot.", ["How much?", "Well, a lot."]),
    ],
)
def test_kept_rows_keep_their_spaces_and_commas(write, rows, texts):
    lines = prepare(read_transcript(write("a.csv", f"speaker,text\n{rows}\n")), Choices(keep_rows=True)).utterances
    assert [line.text for line in lines] == texts
