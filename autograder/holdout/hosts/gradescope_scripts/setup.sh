#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
cd "$(dirname "$0")"

python="python$(cat python-version)"
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    # The default image's Python is too old. uv fetches ours, to where any user may read it.
    python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
    python3 -m pip install --target uv uv
    export UV_PYTHON_INSTALL_DIR="$PWD/python"
    uv/bin/uv python install "$(cat python-version)"
    python="$(uv/bin/uv python find "$(cat python-version)")"
fi
"$python" -m venv --clear environment
environment/bin/python -m pip install --quiet --requirement requirements.txt

# The fork server starts in another folder, so the grader must be on the library path.
site="$(environment/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
cp -R grader/holdout "$site/"
environment/bin/python -m holdout.hosts.gradescope rehearse ..
