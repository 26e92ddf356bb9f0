import json
import subprocess
import sys
from pathlib import Path


def test_one_module_is_enough_for_the_window_peoples_codes_and_exports(tmp_path):
    script = Path(__file__).with_name("third_scheme.py")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"window": ["50%"] * 2, "read back": [{"plain": "TELL"}] * 2, "reason": "Asking"}
    document = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
    assert (document["scheme"], document["summary"]["plain"]["counts"]) == ("plain", {"ASK": 3, "TELL": 3})
    assert "Share of asking" in (tmp_path / "out.html").read_text(encoding="utf-8")
