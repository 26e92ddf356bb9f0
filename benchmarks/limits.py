"""How much CPU time and memory does it take to refuse a transcript that is past a limit? Linux and macOS only.

    python benchmarks/limits.py

Each file is read in a new process. Exits with 1 if one is not refused, or takes over 2 s or 500 MB.
"""

import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import docx
import openpyxl
from fpdf import FPDF

_READ = """
import resource, sys, time
from pathlib import Path
from mi_observer.observer_core.formats.errors import OverLimit
from mi_observer.observer_core.formats.reading import read_transcript
began = time.process_time()
try:
    read_transcript(Path(sys.argv[1]))
except OverLimit as error:
    # On Linux the usual figure would be the parent's.
    status = Path("/proc/self/status")
    linux = status.exists() and int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    print(time.process_time() - began, (linux or resource.getrusage(0).ru_maxrss) / 2**20, error)
"""


def with_part(original: BytesIO, part: str, marker: bytes, added: bytes) -> bytes:
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(made := BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(marker, marker + added * (name == part), 1))
    return made.getvalue()


def files() -> Iterator[tuple[str, bytes]]:
    yield "size.txt", b"T: a\n" * 5_000_000
    yield "lines.txt", b"T: a\n" * 4_000_000
    yield "words.txt", b"a " * 10_000_000
    yield "columns.csv", b"speaker,text" + b",a" * 1_000_000
    yield "nesting.json", b"[" * 1_900_000
    yield "parts.json", b"[" + b"{}," * 6_000_000 + b"{}]"
    yield "segments.json", b"[" + b'{"text":"a"},' * 1_500_000 + b"{}]"
    yield "words.json", b'[{"text":"' + b"a " * 9_000_000 + b'"}]'
    yield "nesting.rtf", b"{\\rtf1" + b"{" * 1_900_000
    yield "lines.rtf", b"{\\rtf1" + b"a\\par" * 3_000_000
    yield "nesting.html", b"<div>" * 1_900_000
    yield "lines.html", b"<p>a" * 1_900_000
    yield "words.html", b"<p>" + b"a " * 10_000_000
    yield "unpacked.pdf", b"%PDF-1.4\n1 0 obj<<>>stream\n" + zlib.compress(bytes(200 * 2**20), 1)
    pdf = FPDF()
    for _ in range(1001):
        pdf.add_page()
    yield "pages.pdf", bytes(pdf.output())
    docx.Document().save(word := BytesIO())
    paragraph = b"<w:p><w:r><w:t>%s</w:t></w:r></w:p>"
    for name, added in [("lines", paragraph % b"a" * 1_000_000), ("words", paragraph % (b"a " * 500) * 90_000)]:
        yield f"{name}.docx", with_part(word, "word/document.xml", b"<w:body>", added)
    (book := openpyxl.Workbook()).worksheets[0].append(["speaker", "text"])
    book.save(excel := BytesIO())
    row = b'<row><c t="inlineStr"><is><t>%s</t></is></c></row>'
    for name, added in [("rows", row % b"a" * 1_000_000), ("words", row % b"a a a a a" * 190_000)]:
        yield f"{name}.xlsx", with_part(excel, "xl/worksheets/sheet1.xml", b"</row>", added)


def main() -> int:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files():
            (path := Path(folder, name)).write_bytes(content)
            run = subprocess.run([sys.executable, "-c", _READ, path], capture_output=True, text=True, check=False)
            seconds, megabytes, message = (run.stdout or "inf inf not refused as over a limit").split(maxsplit=2)
            print(f"{name:<14}{float(seconds):6.2f} s{float(megabytes):6.0f} MB  {message.strip()}", flush=True)
            failed |= float(seconds) > 2 or float(megabytes) > 500
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
