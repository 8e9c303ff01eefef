#!/usr/bin/env bash
# Installs or updates Island on 64-bit Raspberry Pi OS, from the checkout that holds this script.
set -euo pipefail

usage="Usage: sudo $0 [--settings-only] [NAME=VALUE ...], such as camera.source=0 buttons.driver=none"
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$(dirname "$here")")
root=${DESTDIR:-}  # a staging folder to stand for /
programs=$root/opt/island
home=$root/var/lib/island
units=$root/etc/systemd/system
boot_config=$root/boot/firmware/config.txt
hotspot=$root/etc/NetworkManager/system-connections/island-hotspot.nmconnection
# What a new version may change, and so what is put back if it does not start. It may have converted the data.
replaced=(opt/island/current var/lib/island usr/local/bin/island etc/systemd/system/island.service
    etc/systemd/system/island.service.d etc/polkit-1/rules.d/60-island.rules)
before=$programs/before.tar
full_build=(camera.source=pi leds.driver=spi buttons.driver=gpio buttons.power-off=true sound.tones=true sound.speech=true
    projector.hdmi=true)
start_seconds=90  # for the page to answer, from a slow card
trial_seconds=15  # that the service must then keep running; the camera and the log open after the page
fresh=
restart_needed=false

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

as_service() {
    (cd "$home" && runuser -u island -- env -u XDG_CONFIG_HOME -u ISLAND_SETTINGS HOME="$home" "$@")
}

setting() {
    "$programs/current/bin/python" -c \
        'import sys, tomllib; print(tomllib.load(sys.stdin.buffer)[sys.argv[1]][sys.argv[2]])' "$1" "$2" <<<"$settings"
}

# A new environment is built beside the old one, which plays on meanwhile.
build_program() {
    local packages=(python3-venv python3-dev gcc rpicam-apps-lite espeak-ng alsa-utils polkitd curl)
    local wanted=("${checkout}[pi]") venv_flags=()
    packages+=(avahi-daemon dnsmasq-base)  # for the Pi's name, and its hotspot
    if $pi5 && python3 -c 'import sys; sys.exit(sys.version_info < (3, 13))'; then
        packages+=(python3-rpi-lgpio)  # lgpio has no wheel for this Python
        venv_flags=(--system-site-packages)
        wanted=("$checkout" spidev)
    elif $pi5; then
        wanted=("${checkout}[pi5]")
    fi
    apt-get update
    apt-get install --yes --no-install-recommends "${packages[@]}"

    mkdir -p "$programs"
    fresh=$(mktemp -d "$programs/version-XXXXXX")
    chmod 755 "$fresh"
    if ! { python3 -m venv "${venv_flags[@]}" "$fresh" &&
        "$fresh/bin/pip" install --constraint "$checkout/constraints.txt" "${wanted[@]}" &&
        "$fresh/bin/island" --help >/dev/null; }; then
        rm -rf "$fresh"
        fail "Island could not be installed, and any earlier version is untouched. Check the network and the free space."
    fi
}

remember_table() {
    [[ -e $programs/current ]] || return 0
    local path present=()
    for path in "${replaced[@]}"; do
        if [[ -e $root/$path ]]; then present+=("$path"); fi
    done
    systemctl stop island || true  # a first install that was cut short has left no unit
    if ! (umask 077 && tar -C "$root/" -cf "$before" "${present[@]}"); then
        rm -rf "$before" "$fresh"
        systemctl start island
        fail "There is no room for a copy of the data, so nothing was changed. Free some space."
    fi
    sync "$before"
    trap go_back EXIT
}

go_back() {
    local path
    trap '' HUP INT PIPE  # a dropped SSH connection must not stop it half way
    systemctl stop island || true
    for path in "${replaced[@]}"; do rm -rf "${root:-}/${path:?}"; done
    tar -C "$root/" -xpf "$before"
    rm -rf "$before" "$fresh"
    systemctl daemon-reload
    systemctl start island
    fail "The earlier version is back, with its settings and matches as they were."
}

forget_old_versions() {
    local old
    trap - EXIT
    rm -f "$before"
    for old in "$programs"/version-*; do
        [[ $old -ef $programs/current ]] || rm -rf "$old"
    done
}

save_settings() {
    local first=()
    [[ -n $account ]] || useradd --system --user-group --home-dir /var/lib/island --shell /usr/sbin/nologin island
    mkdir -p "$home"
    chown island:island "$home"
    chmod 700 "$home"
    [[ -e $home/.config/island-referee/settings.toml ]] || first=("${full_build[@]}")
    as_service "$programs/current/bin/island" settings --write "${first[@]}" "$@"
    settings=$(as_service "$programs/current/bin/island" settings)
}

add_boot_line() {
    if ! grep -qxF "$1" "$boot_config"; then
        printf '\n[all]\n%s\n' "$1" >>"$boot_config"
        restart_needed=true
    fi
}

enable_spi() {
    add_boot_line dtparam=spi=on
    # Before the Pi 5 the SPI clock follows the core's, which must hold still.
    if [[ $model == *"Pi 4"* || $model == *"Module 4"* ]]; then
        add_boot_line core_freq=500
        add_boot_line core_freq_min=500
    elif ! $pi5; then
        add_boot_line core_freq=250
    fi
}

# The groups are always given, since the page's wizard may choose another device. The rest follows the settings.
grant_devices() {
    local leds buttons
    usermod --groups audio,dialout,gpio,spi,video island
    leds=$(setting leds driver)
    buttons=$(setting buttons driver)
    rm -f "$units/island.service.d/raw-memory.conf" "$root/etc/polkit-1/rules.d/60-island.rules"
    if [[ $leds == ws281x ]] && $pi5; then
        fail "rpi_ws281x does not work on a Pi 5. Run this again with --settings-only leds.driver=spi."
    elif [[ $leds == spi || ($leds == ws281x && $(setting leds pin) == 10) ]]; then
        enable_spi
    elif [[ $leds == ws281x ]]; then
        install -D -m 644 "$here/raw-memory.conf" "$units/island.service.d/raw-memory.conf"
        [[ $(setting leds pin) == 21 ]] || echo "This pin shares hardware with the headphone jack: see docs/devices.md."
    fi
    if [[ $buttons != none && $(setting buttons power-off) == True ]]; then
        install -D -m 644 "$here/power-off.rules" "$root/etc/polkit-1/rules.d/60-island.rules"
    fi
}

add_hotspot() {
    local letters
    if [[ ! -e $hotspot ]]; then
        letters=$(head -c 1000 /dev/urandom | LC_ALL=C tr -dc a-kmnp-z2-9)  # none that looks like another
        install -D -m 600 "$here/hotspot.nmconnection" "$hotspot"
        echo "psk=${letters:0:12}" >>"$hotspot"
    fi
    # Some phones ask the hotspot for a .local name, instead of asking round by mDNS.
    install -D -m 644 /dev/stdin "$root/etc/NetworkManager/dnsmasq-shared.d/island.conf" \
        <<<"address=/$(hostname -s).local/10.42.0.1"
    install -D -m 644 "$here/island-hotspot.service" "$units/island-hotspot.service"
}

start_service() {
    install -D -m 755 "$here/island" "$root/usr/local/bin/island"
    ln -sfn "$here/update.sh" "$root/usr/local/bin/island-update"
    install -D -m 644 "$here/island.service" "$units/island.service"
    systemctl daemon-reload
    systemctl enable island island-hotspot
    systemctl restart island
}

# systemd restarts a service that fails, so a sound one is known by keeping its process.
keeps_running() {
    local process
    process=$(systemctl show --property MainPID --value island)
    curl --silent --fail --noproxy '*' --output /dev/null --max-time 10 --retry "$start_seconds" --retry-delay 1 \
        --retry-max-time "$start_seconds" --retry-connrefused "http://127.0.0.1:$(setting page port)/" &&
        sleep "$trial_seconds" &&
        [[ $process != 0 && $process == "$(systemctl show --property MainPID --value island)" ]]
}

tell_owner() {
    as_service "$programs/current/bin/island" link --by-name
    echo "Island is running, and starts at boot. Scan the code above to open its page."
    echo "Away from its Wi-Fi it makes one called Island, with the password $(sed -n 's/^psk=//p' "$hotspot")"
    if $restart_needed; then echo "Restart the Pi first, to switch SPI on: sudo reboot"; fi
}

settings_only=false
case ${1:-} in
    -h | --help) echo "$usage" && exit ;;
    --settings-only) settings_only=true && shift ;;
esac
for change in "$@"; do
    [[ $change == [a-zA-Z]*=* ]] || fail "$change is not a setting. $usage"
done
[[ $(id -u) -eq 0 ]] || fail "This changes the system, so it needs root. $usage"
model=$(tr -d '\0' 2>/dev/null <"$root/proc/device-tree/model") || model=
[[ $model == "Raspberry Pi"* ]] || fail "This is not a Raspberry Pi. On other computers, install with pip."
[[ $(dpkg --print-architecture) == arm64 && -e $boot_config ]] || fail "Island needs 64-bit Pi OS, Bookworm or newer."
account=$(getent passwd island) || account=
[[ -z $account || $account == *:/var/lib/island:* ]] ||
    fail "The service needs the user name island for itself. Write the card again with another name for your own user."
pi5=false
if [[ $model == *"Pi 5"* || $model == *"Module 5"* ]]; then pi5=true; fi

umask 022
[[ -e $programs/current ]] || ! $settings_only || fail "Island is not installed yet. Run this without --settings-only."
$settings_only || build_program
remember_table
$settings_only || ln -sfn "$fresh" "$programs/current"
save_settings "$@"
grant_devices
add_hotspot
start_service
echo "Waiting to see that Island starts."
keeps_running || fail "Island does not start. \`journalctl -u island\` says why."
forget_old_versions
tell_owner
