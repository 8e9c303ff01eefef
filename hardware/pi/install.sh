#!/usr/bin/env bash
# Installs or updates Island on 64-bit Raspberry Pi OS, from the checkout that holds this script.
set -euo pipefail

usage="Usage: sudo $0 [--settings-only] [NAME=VALUE ...], such as leds.driver=spi buttons.driver=gpio"
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$(dirname "$here")")
root=${DESTDIR:-}  # a staging folder to stand for /
programs=$root/opt/island
home=$root/var/lib/island
units=$root/etc/systemd/system
boot_config=$root/boot/firmware/config.txt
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

# A new environment is built beside the old one, so that a failed update leaves the table as it was.
install_program() {
    local packages=(python3-venv python3-dev gcc rpicam-apps-lite espeak-ng alsa-utils polkitd)
    local wanted=("${checkout}[pi]") venv_flags=() fresh old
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
    ln -sfn "$fresh" "$programs/current"
    for old in "$programs"/version-*; do
        [[ $old == "$fresh" ]] || rm -rf "$old"
    done
}

save_settings() {
    local first=()
    id island &>/dev/null || useradd --system --user-group --home-dir /var/lib/island --shell /usr/sbin/nologin island
    mkdir -p "$home"
    chown island:island "$home"
    chmod 700 "$home"
    [[ -e $home/.config/island-referee/settings.toml ]] || first=(buttons.power-off=true)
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

# Gives the service what the settings need, and takes away what they no longer do.
grant_devices() {
    local groups=video leds buttons
    leds=$(setting leds driver)
    buttons=$(setting buttons driver)
    rm -f "$units/island.service.d/raw-memory.conf" "$root/etc/polkit-1/rules.d/60-island.rules"
    if [[ $leds == ws281x ]] && $pi5; then
        fail "rpi_ws281x does not work on a Pi 5. Run this again with --settings-only leds.driver=spi."
    elif [[ $leds == spi || ($leds == ws281x && $(setting leds pin) == 10) ]]; then
        groups+=,spi
        enable_spi
        [[ $leds == spi ]] || groups+=,gpio
    elif [[ $leds == ws281x ]]; then
        install -D -m 644 "$here/raw-memory.conf" "$units/island.service.d/raw-memory.conf"
        [[ $(setting leds pin) == 21 ]] || echo "This pin shares hardware with the headphone jack: see docs/devices.md."
    fi
    if [[ $buttons == gpio && $groups != *gpio ]]; then groups+=,gpio; fi
    if [[ $leds == pico || $buttons == pico || $(setting pico die-reader) == True ]]; then groups+=,dialout; fi
    if [[ $(setting sound tones) == True || $(setting sound speech) == True ]]; then groups+=,audio; fi
    if [[ $buttons != none && $(setting buttons power-off) == True ]]; then
        install -D -m 644 "$here/power-off.rules" "$root/etc/polkit-1/rules.d/60-island.rules"
    fi
    usermod --groups "$groups" island
}

start_service() {
    install -D -m 755 "$here/island" "$root/usr/local/bin/island"
    install -D -m 644 "$here/island.service" "$units/island.service"
    systemctl daemon-reload
    systemctl enable island
    systemctl restart island
    echo "Island is running, and starts at boot. Run \`island link\` for the address of its page."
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
pi5=false
if [[ $model == *"Pi 5"* || $model == *"Module 5"* ]]; then pi5=true; fi

umask 022
$settings_only || install_program
[[ -e $programs/current ]] || fail "Island is not installed yet. Run this without --settings-only."
save_settings "$@"
grant_devices
start_service
