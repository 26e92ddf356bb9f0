"""Sound or text in, coded utterances and scores out. No Qt."""

import os
import sys

# These libraries read their switches once, at import, and pyannote and the hub report usage unless told not to.
os.environ.update(PYANNOTE_METRICS_ENABLED="0", HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")
# Without a cache, CTranslate2 spends a quarter of an encoding on asking the system for memory again.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "160")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's matrices here are small, and its idle threads spin
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
if sys.platform == "win32":
    # torch and CTranslate2 each carry Intel's OpenMP, and share whichever loads first. Should anything start the other
    # copy, the process would abort. pyannote's dependencies set this too, but later.
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
