"""Files that ship with the product."""

from pathlib import Path

FOLDER = Path(__file__).parent
DEMO = FOLDER / "demo" / "session.ogg"
SAMPLE = FOLDER / "demo" / "analysis.json"
MANUAL = FOLDER / "manual"
ICON = FOLDER / "icon.svg"
