"""Checks of the models and what runs them. Each is proved by running it, and nothing is downloaded."""

import os
import sys
from importlib import import_module
from importlib.metadata import version

from mi_observer.observer_core.application.checks.finding import Remarks
from mi_observer.observer_core.downloads import checksums
from mi_observer.observer_core.downloads.store import HOW_TO_GET
from mi_observer.observer_core.models import gpu, voice_files, whisper_files
from mi_observer.observer_core.models.catalogue import needed_models
from mi_observer.observer_core.models.options import LANGUAGE_MODEL, ModelOptions
from mi_observer.observer_core.progress import no_progress


def pytorch() -> Remarks:
    try:
        import_module("torch")
        import_module("torchaudio.compliance.kaldi")
    except (ImportError, OSError, RuntimeError) as error:
        with_pip = "Run: python -m pip install --force-reinstall torch torchaudio"
        fix = "Install MI Observer again." if getattr(sys, "frozen", False) else with_pip
        yield "problem", f"torch and torchaudio do not load, or do not match ({gpu.first_line(error)}). {fix}"
    else:
        yield "ok", f"torch {version('torch')} and torchaudio {version('torchaudio')} load together."


def graphics(options: ModelOptions) -> Remarks:
    if gpu.device_for(options.device) == "cpu":
        yield "note", f"The CPU is used, because {gpu.reason_for_cpu(options.device)}. A GPU is optional."
        return
    import onnxruntime

    from mi_observer.observer_core.speech.whisper import Whisper

    names = options.whisper_for("cuda", live=True), options.whisper_for("cpu", live=True), LANGUAGE_MODEL
    if not (at_hand := {name: folder for name in names if (folder := whisper_files.cached_whisper(name))}):
        yield "note", "CUDA works. Check again once the models are here, to try Whisper on it."
        return
    try:
        name, folder = next(iter(at_hand.items()))
        Whisper(folder, name, "cuda")  # it runs an inference, which is when a missing cuBLAS shows
    except gpu.FAILURES as error:
        yield "problem", f"Whisper fails on the GPU ({gpu.first_line(error)}), so the CPU is used. {gpu.CUBLAS_HINT}"
        return
    yield "ok", f"Whisper {name} ran on the GPU."
    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        yield "note", "The voice model stays on the CPU. Nothing needs doing."


def files(options: ModelOptions) -> Remarks:
    for model in needed_models(options, gpu.device_for(options.device), voice_files.given_token()):
        if checksums.is_damaged(model.folder):
            yield "problem", f"{model.name} is damaged. To replace it, {HOW_TO_GET}."
        elif model.cached():
            yield "ok", f"{model.name} is here: {model.purpose[0].lower()}{model.purpose[1:]}."
        elif model.without:
            yield "note", f"{model.name} is not here. {model.without} To get it, {HOW_TO_GET}."
        else:
            yield "problem", f"{model.name} is not here, and is needed. To get it, {HOW_TO_GET}."


def speech(options: ModelOptions) -> Remarks:
    name = options.whisper_for("cpu", live=True)
    folder = whisper_files.fetch_whisper(name, no_progress)
    from mi_observer.observer_core.speech.whisper import Whisper

    yield "ok", f"{Whisper(folder, name, 'cpu').name} ran."


def voices() -> Remarks:
    embedding, checkpoint = map(voice_files.file_at_hand, (voice_files.EMBEDDING, voice_files.SEGMENTATION))
    if embedding or checkpoint:
        from mi_observer.observer_core.models.loading import load_voices

        load_voices("cpu", no_progress, live=False)
    if embedding:
        yield "ok", f"The voice model ran: {embedding}"
    else:
        own = f"put speaker-embedding.onnx in the folder that {voice_files.SETTING} names"
        fix = own if os.environ.get(voice_files.SETTING) else HOW_TO_GET
        yield "note", f"Voice separation is basic, so similar voices may be confused. To improve it, {fix}."
    if checkpoint:
        yield "ok", f"pyannote's segmentation ran: {checkpoint}"
    else:
        yield "note", "Optional: a Hugging Face token, under Settings, adds a model that finds interruptions."


def coder(options: ModelOptions) -> Remarks:
    from mi_observer.observer_core.coding.coder import Coder

    loaded = Coder(options.coder, gpu.device_for(options.device))
    loaded.code([("therapist", "Hello.")])
    yield "ok", f"{loaded.name} ran."
