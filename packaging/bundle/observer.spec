# PyInstaller's recipe for all three systems. packaging/build_bundle.py runs it.
import os
import re
import shutil
import sys
from importlib.metadata import distribution, version
from pathlib import Path
from pkgutil import iter_modules

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from icons import write_icons
from notices import write_notices

recipe, work = Path(SPECPATH), Path(workpath)
root = recipe.parents[1]

FONTS = ["manimgx_fonts", "noto_cjk_sans_otc"]
# Imported by name, where PyInstaller cannot see it.
HIDDEN = [
    *collect_submodules("mi_observer.app"),
    *collect_submodules("mi_observer.observer_core"),
    *FONTS,
    *("ctranslate2.models", "matplotlib", "pyannote.audio.models.segmentation"),
    *(f"onnxruntime.transformers.{name}" for name in ("float16", "fusion_utils", "onnx_model")),
]
WITH_DATA = ["mi_observer.assets", "mi_observer.observer_core", "faster_whisper", "fpdf", "py3langid", "pyannote.audio"]
WITH_DATA += FONTS
# These compile TorchScript from their own source, or look for files beside it.
WITH_SOURCE = ["asteroid_filterbanks", "docx", "onnxruntime", "pyannote", "torchaudio"]

# Of transformers' hundreds of architectures: what it needs itself, Whisper, and backbones for a coder.
ARCHITECTURES = {"auto", "encoder_decoder", "whisper", "bert", "distilbert", "modernbert", "roberta", "xlm_roberta"}
architectures = {
    each.name for each in iter_modules([str(distribution("transformers").locate_file("transformers/models"))])
}
UNUSED = [
    *("alembic", "grpc", "pip", "readline", "sqlalchemy", "tkinter", "torchcodec", "triton"),
    *(f"transformers.models.{name}" for name in sorted(architectures - ARCHITECTURES)),
]
# torch's own tests, and the CUDA runtime, which torch names and PyInstaller then finds if the builder has a toolkit.
LEFT_OUT = re.compile(r"torch/(test/|bin/(?!torch_shm_manager)|lib/lib\w*test)|libcudart\.so")
# On Linux the system's own libraries are used, as they must match its sound server, fonts and drivers.
# These are the ones that a desktop may lack, or have under another name.
CARRIED = [
    *("libportaudio*", "libjack*", "libdb-*"),
    *(f"libxcb-{part}.*" for part in ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")),
    *("libxkbcommon*", "libbz2*", "libcrypto*", "libexpat*", "libffi*", "liblzma*", "libsqlite3*", "libssl*"),
]

analysis = Analysis(
    [str(recipe / "start.py")],
    hiddenimports=HIDDEN,
    datas=[
        *(file for package in WITH_DATA for file in collect_data_files(package)),
        *copy_metadata("mi-observer", recursive=True),  # libraries look up each other's versions
    ],
    excludes=UNUSED,
    module_collection_mode=dict.fromkeys(WITH_SOURCE, "pyz+py"),
    hooksconfig={"matplotlib": {"backends": "Agg"}},
)
for files in (analysis.binaries, analysis.datas):
    files[:] = [file for file in files if not LEFT_OUT.match(Path(file[0]).as_posix())]
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=CARRIED)

write_icons(work)
shutil.copy(root / "docs" / "licences.md", work)
sources = [Path(source) for _, source, _ in analysis.pure + analysis.binaries]
write_notices(work / "THIRD-PARTY-LICENCES.txt", sources)
for name in ("icon.png", "licences.md", "THIRD-PARTY-LICENCES.txt"):
    analysis.datas.append((name, str(work / name), "DATA"))
analysis.datas.append(("LICENSE", str(root / "LICENSE"), "DATA"))

modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":  # where a program either has a terminal or has not
    icon = str(work / "icon.ico")
    programs = [program("observer", icon=icon), program("MI Observer", icon=icon, console=False)]
elif sys.platform == "darwin":
    entitlements, identity = str(recipe / "macos" / "entitlements.plist"), os.environ.get("MACOS_SIGNING_IDENTITY")
    programs = [program("observer", console=False, entitlements_file=entitlements, codesign_identity=identity)]
else:
    programs = [program("observer")]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="mi-observer", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="MI Observer.app",
        icon=str(work / "icon.icns"),
        bundle_identifier="org.mi-observer.app",
        version=version("mi-observer"),
        info_plist={
            "NSMicrophoneUsageDescription": "MI Observer listens to a session when you press Record, to give you "
            "feedback on it. The sound stays on this computer.",
        },
    )
