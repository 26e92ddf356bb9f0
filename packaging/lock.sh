#!/usr/bin/env bash
# Rewrite constraints.txt, keeping the versions in it. Needs uv, which gets any arguments: `--upgrade-package torch`.
set -euo pipefail
cd "$(dirname "$0")/.."
uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
  --custom-compile-command "bash packaging/lock.sh" --output-file packaging/constraints.txt \
  pyproject.toml packaging/bundle/tools.txt "$@"
