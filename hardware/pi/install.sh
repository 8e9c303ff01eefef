#!/usr/bin/env bash
# Installs or updates Island on 64-bit Raspberry Pi OS, from the checkout that holds this script.
set -euo pipefail

usage="Usage: sudo $0 [--settings-only | --update] [NAME=VALUE ...], such as camera.source=0 buttons.driver=none"
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$(dirname "$here")")
programs=/opt/island
restore_point=$programs/restore-point
home=/var/lib/island
units=/etc/systemd/system
boot_config=/boot/firmware/config.txt
hotspot=/etc/NetworkManager/system-connections/island-hotspot.nmconnection
power_rule=/etc/polkit-1/rules.d/60-island.rules
lock=/run/island-install.lock
lock_seconds=60  # for an earlier run to finish going back
full_build=(camera.source=pi leds.driver=spi buttons.driver=gpio buttons.power-off=true sound.tones=true sound.speech=true
    projector.hdmi=true)
start_seconds=180  # for the page to answer, from a slow card
trial_seconds=15  # that the service must then keep running; the camera and the log open after the page
fresh=
restart_needed=false

# shellcheck source-path=SCRIPTDIR
source "$here/models.sh"

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

# Installs a file, given its mode, source and place, so that a power cut leaves either the old one or the new.
put() {
    install -D -m "$1" "$2" "$3~"
    sync "$3~"
    mv "$3~" "$3"
}

as_service() {
    (cd "$home" && runuser -u island -- env -u XDG_CONFIG_HOME -u ISLAND_SETTINGS HOME="$home" "$@")
}

setting() {
    "$programs/current/bin/python" -c \
        'import sys, tomllib; print(tomllib.load(sys.stdin.buffer)[sys.argv[1]][sys.argv[2]])' "$1" "$2" <<<"$settings"
}

# Makes the new environment, given its extra and venv's flags. An update that pins the same libraries shares their
# files with the old one, which spares minutes of compiling. pip replaces a file and never edits it, so that is safe.
make_environment() {
    { python3 --version && echo "$1" && cat "$checkout/constraints.txt"; } >"$fresh/libraries" || return
    if [[ $mode == --update ]] && cmp --silent "$fresh/libraries" "$programs/current/libraries"; then
        python3 -m venv --without-pip "${@:2}" "$fresh" && cp --archive --link "$programs/current/lib" "$fresh"
    else
        python3 -m venv "${@:2}" "$fresh"
    fi
}

# A new environment is built beside the old one, which plays on meanwhile.
build_program() {
    local packages=(python3-venv python3-dev gcc rpicam-apps-lite espeak-ng alsa-utils polkitd curl)
    local extra wanted venv_flags=()
    packages+=(avahi-daemon dnsmasq-base)  # for the Pi's name, and its hotspot
    extra=$(pin_libraries "$model" "$(python3 -c 'import sys; print(sys.version_info.minor)')")
    wanted=("${checkout}[$extra]")
    if [[ $extra == apt ]]; then
        packages+=(python3-rpi-lgpio)
        venv_flags=(--system-site-packages)
        wanted=("$checkout" spidev)
    fi
    dpkg --configure --pending  # after a power cut in its work, apt refuses to go on without this
    apt-get update
    apt-get install --yes --no-install-recommends "${packages[@]}"

    mkdir -p "$programs"
    fresh=$(mktemp -d "$programs/version-XXXXXX")
    chmod 755 "$fresh"
    if ! { make_environment "$extra" "${venv_flags[@]}" &&
        "$fresh/bin/python" -m pip install --constraint "$checkout/constraints.txt" "${wanted[@]}" &&
        "$fresh/bin/island" --help >/dev/null; }; then
        rm -rf "$fresh"
        fail "Island could not be installed, and any earlier version is untouched. Check the network and the free space."
    fi
    sync  # nothing may point to it until all of it is on the card
}

# From here until the new version has proved sound, any ending goes back to the old one.
remember_table() {
    put 755 "$here/restore-point.sh" "$restore_point"
    put 644 "$here/island-restore.service" "$units/island-restore.service"
    systemctl enable --quiet island-restore  # for a power cut
    [[ -e $programs/current ]] || return 0
    # This waits for the script to end, in case of a kill, which no trap sees.
    systemd-run --quiet --collect flock "$lock" sh -c "$restore_point restore && systemctl start island"
    trap go_back EXIT
    systemctl stop island || true  # a first install that was cut short has left no unit
    if ! "$restore_point" save; then
        "$restore_point" drop
        fail "There is no room for a copy of the data, so nothing was changed. Free some space."
    fi
}

go_back() {
    trap '' HUP INT PIPE  # a dropped SSH connection must not stop it half way
    "$restore_point" restore >&2 || true  # which fails to speak to a terminal that has gone
    [[ -e $restore_point.tar ]] || systemctl start island  # never on half its data
    exit 2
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

enable_spi() {
    local line
    for line in $(spi_boot_lines "$model"); do
        if ! grep -qxF "$line" "$boot_config"; then
            printf '\n[all]\n%s\n' "$line" >>"$boot_config"
            sync --file-system "$boot_config"
            restart_needed=true
        fi
    done
}

# The groups are always given, since the page's wizard may choose another device. The rest follows the settings.
grant_devices() {
    local leds buttons
    usermod --groups audio,dialout,gpio,spi,video island
    leds=$(setting leds driver)
    buttons=$(setting buttons driver)
    rm -f "$units/island.service.d/raw-memory.conf" "$power_rule"
    if [[ $leds == ws281x ]] && is_pi5 "$model"; then
        fail "rpi_ws281x does not work on a Pi 5. Run this again with --settings-only leds.driver=spi."
    elif [[ $leds == spi || ($leds == ws281x && $(setting leds pin) == 10) ]]; then
        enable_spi
    elif [[ $leds == ws281x ]]; then
        put 644 "$here/raw-memory.conf" "$units/island.service.d/raw-memory.conf"
        [[ $(setting leds pin) == 21 ]] || echo "This pin shares hardware with the headphone jack: see docs/devices.md."
    fi
    if [[ $buttons != none && $(setting buttons power-off) == True ]]; then
        put 644 "$here/power-off.rules" "$power_rule"
    fi
}

# Asks NetworkManager, since with netplan, as on Trixie, a profile that is edited moves to another file.
hotspot_password() {
    nmcli --show-secrets --get-values 802-11-wireless-security.psk connection show id island-hotspot 2>/dev/null
}

add_hotspot() {
    local letters
    if ! hotspot_password >/dev/null; then
        letters=$(head -c 1000 /dev/urandom | LC_ALL=C tr -dc a-kmnp-z2-9)  # none that looks like another
        [[ -s $hotspot ]] || { cat "$here/hotspot.nmconnection" && echo "psk=${letters:0:12}"; } |
            put 600 /dev/stdin "$hotspot"
        nmcli connection load "$hotspot" || true  # the table plays without NetworkManager too
    fi
    # Some phones ask the hotspot for a .local name, instead of asking round by mDNS.
    put 644 /dev/stdin /etc/NetworkManager/dnsmasq-shared.d/island.conf <<<"address=/$(hostname -s).local/10.42.0.1"
    put 644 "$here/island-hotspot.service" "$units/island-hotspot.service"
}

start_service() {
    put 755 "$here/island" /usr/local/bin/island
    ln -sfn "$here/update.sh" /usr/local/bin/island-update
    put 644 "$here/island.service" "$units/island.service"
    systemctl daemon-reload
    systemctl enable --quiet island island-hotspot
    systemctl restart island
}

service_process() {
    systemctl show --property MainPID --value island
}

# systemd restarts a service that fails, so a sound one is known by keeping its process.
keeps_running() {
    local process page deadline=$((SECONDS + start_seconds))
    process=$(service_process)
    page=http://127.0.0.1:$(setting page port)/
    until curl --silent --fail --noproxy '*' --output /dev/null --max-time 10 "$page"; do
        [[ $SECONDS -lt $deadline && $process == "$(service_process)" ]] || return 1
        sleep 2
    done
    sleep "$trial_seconds"
    [[ $process != 0 && $process == "$(service_process)" ]]
}

tell_of_hotspot() {
    local password
    if ! password=$(hotspot_password) || [[ $(nmcli --get-values TYPE device) != *wifi* ]]; then
        echo "NetworkManager has no Wi-Fi radio here, so the table cannot make a network of its own."
    elif [[ $(LC_ALL=C nmcli radio wifi) == enabled ]]; then
        echo "Away from its Wi-Fi it makes one called Island, with the password $password"
    else
        echo "The Wi-Fi radio is off, so the table cannot make a network of its own. To switch it on, set your country"
        echo "in \`sudo raspi-config\`, under Localisation Options. That network will then have the password $password"
    fi
}

tell_owner() {
    as_service "$programs/current/bin/island" link --by-name
    echo "Island is running, and starts at boot. Scan the code above to open its page."
    tell_of_hotspot
    if $restart_needed; then echo "Restart the Pi first, to switch SPI on: sudo reboot"; fi
}

mode=
case ${1:-} in
    -h | --help) echo "$usage" && exit ;;
    --settings-only | --update) mode=$1 && shift ;;
esac
settings_only=false
if [[ $mode == --settings-only ]]; then settings_only=true; fi
for change in "$@"; do
    [[ $change == [a-zA-Z]*=* ]] || fail "$change is not a setting. $usage"
done
[[ $(id -u) -eq 0 ]] || fail "This changes the system, so it needs root. $usage"
model=$(tr -d '\0' 2>/dev/null </proc/device-tree/model) || model=
[[ $model == "Raspberry Pi"* ]] || fail "This is not a Raspberry Pi. On other computers, install with pip."
[[ $(dpkg --print-architecture) == arm64 && -e $boot_config ]] || fail "Island needs 64-bit Pi OS, Bookworm or newer."
account=$(getent passwd island) || account=
[[ -z $account || $account == *:/var/lib/island:* ]] ||
    fail "The service needs the user name island for itself. Write the card again with another name for your own user."
exec {held}>"$lock"
flock --timeout "$lock_seconds" "$held" || fail "Another install or update is running. Wait for it to end."

umask 022
[[ -e $programs/current ]] || ! $settings_only || fail "Island is not installed yet. Run this without --settings-only."
"$here/restore-point.sh" restore
"$here/restore-point.sh" drop  # a build that was cut short takes up room
$settings_only || build_program
remember_table
$settings_only || ln -sfn "$fresh" "$programs/current"
save_settings "$@"
grant_devices
add_hotspot
start_service
echo "Waiting to see that Island starts."
keeps_running || fail "Island does not start. \`sudo journalctl -u island\` says why."
"$restore_point" drop
trap - EXIT
tell_owner
