"""Coverage-guided fuzzing of the readers. Any input must give a dialogue or a refusal, and quickly.

    pip install atheris
    python benchmarks/fuzzing.py PARSER [--seconds 3600] [--corpus FOLDER]

An input that crashes or hangs is saved in the corpus folder, and the exit status is not 0. The tests run `check` on a
few seeded mutations, without atheris. The dialogue is made up.
"""

import argparse
import json
import sys
import tempfile
import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path

PARSERS = ("typed", "captions", "tables", "recognisers", "own", "web-page", "rtf", "word", "pdf")
_SAID = [
    ("Ann Lee", "What would you like to change? (Smiles.)"),
    ("Rob", "I want to stop. [Ann Lee: Mm-hmm.] I drink &amp; I can't sleep."),
    ("Ann Lee", "You are worn out, and you want your nights back."),
    ("Rob", "I do. I'll start at 6:15 on Monday."),
]
_CELL = "<w:tc><w:p><w:r><w:t>%s</w:t></w:r></w:p></w:tc>"
_ROW = f"<w:tr>{_CELL % '{who}'}{_CELL % '{text}'}</w:tr>"
_SHAPES = {
    "typed": [
        ("Week 2\nDate: 3 March\n\n", "{n}. {who}: {text} #00:00:1{n}-4#\nPage {n} of 4\n\f", "END"),
        ("", "AL\n{who}\n0 minutes {n} seconds0:0{n}\n**{text}**\n\n", ""),
        ("", "[{who}] 14:00:0{n}\n{text} //Rob: Yes.//\n", ""),
    ],
    "captions": [
        ("WEBVTT\n\nNOTE x\n\n", "a/{n}-0\n00:0{n}.000 --> 00:0{n}.900 align:start\n<v {who}>{text}</v>\n\n", ""),
        ("", "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n>> <u>{text}</u>\n- {who}: Yes.\n\n", ""),
    ],
    "tables": [
        ("Week 2\nStart (ms),End,Speaker,Text,Sam,Session\n", '{n}000,{n}900,{who},"{text}",OQ,1\n', ""),
        ("", "00:00:0{n}:12\t{who}\t{text}\n", ""),
        ("Therapist;Client\n", "{text};{text}\n", ""),
    ],
    "recognisers": [
        ('{{"segments":[', '{{"start":{n},"end":{n}.9,"speaker":"{who}","text":"{text}","words":[]}},', "{{}}]}}"),
        (
            '{{"results":{{"speaker_labels":{{"segments":[{{"items":[]}}]}},"channels":[],"items":[',
            '{{"start_time":"{n}","speaker_label":"{who}","alternatives":[{{"content":"{text}"}}]}},',
            "{{}}]}}}}",
        ),
    ],
    "own": [
        (
            "start,end,role,text,code,substantive,reviewed,speaking_time,p_CHANGE,p_SUSTAIN,p_FN,scored,model_output\n",
            '{n},{n}.9,client,"{text}",FN,,True,0.5,0.8,0.1,0.1,False,{{}}\n',
            "",
        )
    ],
    "web-page": [
        ("<html><h1>Week 2</h1>", '<p><span class="speaker">{who}</span>{text}<br></p>', "<nav>x</nav>"),
        ("<table>", '<tr><td colspan="2">{who}<td>{text}', "</table>"),
    ],
    "rtf": [(r"{{\rtf1\ansi\ansicpg1252{{\fonttbl\f0\fcharset0 A;}}", r"{who}:\cell {text} \u233?\'92\par ", "}}")],
    "word": [
        ("", "<w:p><w:ins><w:r><w:t>{who}:</w:t><w:tab/><w:t>{text}</w:t></w:r></w:ins></w:p>", ""),
        ("<w:tbl>", _ROW, "</w:tbl>"),
    ],
    "pdf": [("", "BT /F1 9 Tf 20 {y} Td ({n}) Tj 30 0 Td ({who}) Tj 70 0 Td ({text}) Tj 350 0 Td (OQ) Tj ET\n", "")],
}


def seeds(parser: str) -> list[bytes]:
    rows = [{"n": n, "y": 700 - 20 * n, "who": who, "text": text} for n, (who, text) in enumerate(_SAID, 1)]
    found = [
        (first.format() + "".join(each.format(**row) for row in rows) + last.format()).encode()
        for first, each, last in _SHAPES[parser]
    ]
    if parser == "own":
        from mi_observer.observer_core.formats.export import export
        from mi_observer.observer_core.formats.reading import transcript_of

        analysis = transcript_of(found[0], "a.csv").saved
        assert analysis
        with tempfile.TemporaryDirectory() as folder:
            for path in (Path(folder, "a.json"), Path(folder, "a.vtt")):
                export(path, analysis)
                found.append(path.read_bytes())
    return found


def check(parser: str, data: bytes) -> bool:
    """Whether it gave a dialogue. Raises if it gave neither that nor a refusal."""
    from mi_observer.observer_core.errors import ObserverError
    from mi_observer.observer_core.formats.preparing import Choices, prepare
    from mi_observer.observer_core.formats.reading import transcript_of

    content = {"word": _word_file, "pdf": _pdf_file}.get(parser, bytes)(data)
    try:
        transcript = transcript_of(content, "a.csv" if parser == "tables" else "a.txt")
        dialogue = prepare(transcript, Choices(first_speaker="client", keep_rows=len(data) % 4 == 0))
    except ObserverError as error:
        assert "could not be placed" not in str(error), "a rule dropped a word"
        return False
    assert all(0 <= line.start <= line.end for line in dialogue.utterances)
    json.dumps([line.text for line in dialogue.utterances], ensure_ascii=False).encode()
    return True


def _word_file(body: bytes) -> bytes:
    """Mutations go into the XML: in the archive they would only break its checksums."""
    top = b'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, part in _word_parts().items():
            archive.writestr(name, part)
        archive.writestr("word/document.xml", top + body + b"</w:body></w:document>")
    return content.getvalue()


@cache
def _word_parts() -> dict[str, str]:
    formats = "http://schemas.openxmlformats.org"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return {
        "[Content_Types].xml": f'<Types xmlns="{formats}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{formats}/package/2006/relationships"><Relationship Id="a" '
        f'Type="{formats}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
        "</Relationships>",
    }


def _pdf_file(page: bytes) -> bytes:
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        b"/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        + f"4 0 obj<</Length {len(page)}>>stream\n".encode()
        + page
        + b"\nendstream endobj\ntrailer<</Root 1 0 R>>"
    )


def main() -> None:
    import atheris

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parser", choices=PARSERS)
    parser.add_argument("--seconds", type=int, default=3600)
    parser.add_argument("--corpus", type=Path, default=Path("build/fuzzing"), help="keeps what was learned")
    flags = parser.parse_args()
    with atheris.instrument_imports(include=["mi_observer"]):
        import mi_observer.observer_core.formats.preparing
        import mi_observer.observer_core.formats.reading  # noqa: F401
    (corpus := flags.corpus / flags.parser).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(flags.parser)):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={flags.seconds}", "-timeout=10", "-max_len=6000", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], lambda data: check(flags.parser, data))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
