#!/usr/bin/env bash
# `island-update`: fetches the newest Island into the checkout that holds this script, and installs it.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
# Without fsync, a power cut can leave the clone with empty objects, which no later pull mends.
git -C "$here" -c core.fsync=all pull --ff-only || {
    echo "island-update: Nothing was fetched or changed. Check the network, and run this without sudo." >&2
    exit 2
}
sync
exec sudo "$here/install.sh" --update
