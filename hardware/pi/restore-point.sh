#!/usr/bin/env bash
# Keeps a copy of the table while install.sh changes it. The copy is there only until the change has proved sound, so
# whoever finds it afterwards goes back to it. Each step can be cut short by a power cut, and done again.
set -euo pipefail

copy=/opt/island/restore-point.tar
# What a new version may change. It may have converted the data.
replaced=(opt/island/current var/lib/island usr/local/bin/island etc/systemd/system/island.service
    etc/systemd/system/island.service.d etc/systemd/system/island-hotspot.service etc/polkit-1/rules.d/60-island.rules)

save() {
    local path present=()
    for path in "${replaced[@]}"; do
        if [[ -e $path ]]; then present+=("$path"); fi
    done
    umask 077
    tar -cf "$copy.part" "${present[@]}"
    sync "$copy.part"
    mv "$copy.part" "$copy"
    sync
}

# Settles on the version that is in place, and removes the others.
drop() {
    local version
    sync
    rm -f "$copy" "$copy.part"
    sync
    for version in /opt/island/version-*; do
        [[ $version -ef /opt/island/current ]] || rm -rf "$version"
    done
}

restore() {
    [[ -e $copy ]] || return 0
    systemctl stop island || true  # a first install that was cut short has left no unit
    rm -rf "${replaced[@]}" || true  # a folder that is a disk of its own can only be emptied
    if ! tar -xpf "$copy"; then
        echo "The earlier version could not be put back. It is safe in $copy: free some space, and restart." >&2
        exit 1
    fi
    drop
    systemctl daemon-reload
    systemctl start --no-block island  # at boot it waits for this script
    echo "The earlier version is back, with its settings and matches as they were."
}

cd /
case ${1:-} in
    save | drop | restore) "$1" ;;
    *) echo "Usage: $0 save|drop|restore" >&2 && exit 2 ;;
esac
