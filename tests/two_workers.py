"""The whole suite runs in two processes, a file at a time. Tests that are named on the command line run in this one."""

import gc
import os

import pytest


def pytest_xdist_auto_num_workers(config):
    if config.args_source is pytest.Config.ArgsSource.ARGS:
        return 0
    for library in ("OMP", "MKL", "OPENBLAS"):  # the workers inherit these, and so does all that they start
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    return 2


def pytest_collection_modifyitems(items):
    """Files that use real models go first, so that neither worker is left with a long one at the end."""
    slow = {item.path for item in items if {"voice_folder", "backbone"} & set(item.fixturenames)}
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    gc.freeze()  # or every full collection looks through all of torch
