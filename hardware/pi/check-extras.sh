#!/usr/bin/env bash
# Checks that the pi and pi5 extras resolve for 64-bit Pi OS, with wheels for all but the three small C modules.
# Needs uv and a package index.
set -euo pipefail
cd "$(dirname "$0")/../.."

resolve() {
    local extra=$1 python=$2 glibc=$3 source flags=()
    shift 3
    for source in rpi-ws281x rpi-gpio spidev "$@"; do flags+=(--no-binary "$source"); done
    uv pip compile pyproject.toml --quiet --extra "$extra" --constraint constraints.txt --python-version "$python" \
        --python-platform "aarch64-manylinux_$glibc" --only-binary :all: "${flags[@]}" >/dev/null
    echo "$extra resolves for Python $python on aarch64"
}

resolve pi 3.11 2_36  # Bookworm
resolve pi5 3.11 2_36
resolve pi 3.13 2_40  # Trixie
resolve pi5 3.13 2_40 lgpio  # which install.sh takes from apt there
