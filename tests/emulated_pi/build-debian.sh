#!/usr/bin/env bash
# Builds Debian for arm64 in the given folder, as near to a fresh Pi OS Lite as Debian's own packages go.
# Packages' scripts are ARM programs, so an emulated machine installs them in its memory and hands back a tar file.
set -euo pipefail

root=$1
release=trixie  # what Raspberry Pi Imager writes
system=(linux-image-arm64 initramfs-tools systemd-sysv udev dbus libpam-systemd e2fsprogs sudo openssh-server
    network-manager wpasupplicant wireless-regdb avahi-daemon libnss-mdns polkitd iproute2 procps less
    python3-venv gcc libc6-dev curl alsa-utils)
for_the_tests=(iw dhcpcd-base v4l-utils)
# Only fetched, into /srv/apt, for the owner and install.sh to install.
on_offer=(git python3-dev espeak-ng dnsmasq-base)

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
seed=$work/seed

# shellcheck disable=SC2016  # apt's own notation
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
: "${mirror:?apt knows no Debian mirror. Run apt-get update.}"

# shellcheck disable=SC2016  # each hook is given the folder as $1
mmdebstrap --arch=arm64 --variant=extract --include='?essential' --include=apt,mawk,mount \
    --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --extract-hook='mkdir -p "$1/first" "$1/srv/apt/partial" && cp "$1"/var/cache/apt/archives/*.deb "$1/first"' \
    --extract-hook='APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get install --yes --download-only \
        -o Dir::Cache::Archives="$1/srv/apt" '"${system[*]} ${for_the_tests[*]} ${on_offer[*]}" \
    "$release" "$seed" "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main"

# install.sh asks apt for Pi OS's camera programs, which Debian lacks, so an empty package has their name.
install -D /dev/stdin "$work/empty/DEBIAN/control" <<END
Package: rpicam-apps-lite
Version: 0
Architecture: all
Maintainer: Island
Description: Empty
END
dpkg-deb --build "$work/empty" "$seed/srv/apt"
(cd "$seed/srv/apt" && apt-ftparchive packages . >Packages)
echo 'deb [trusted=yes] file:/srv/apt ./' >"$seed/etc/apt/sources.list"
install -D -m 644 /dev/stdin "$seed/etc/initramfs-tools/conf.d/small" <<<MODULES=list
install -D -m 644 /dev/stdin "$seed/usr/share/initramfs-tools/modules.d/card" <<<$'virtio_pci\nvirtio_blk\next4'

install /dev/stdin "$seed/init" <<END
#!/bin/sh -e
export PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
ln -s /proc/self/fd /dev/fd
dpkg --install --force-depends /first/*.deb
apt-get update
apt-get install --yes --no-install-recommends -o Dpkg::Use-Pty=0 ${system[*]} ${for_the_tests[*]}
groupadd --system gpio
groupadd --system spi
useradd --create-home --shell /bin/bash --groups sudo owner
rm -r /first /init /run/*
modprobe -a virtio_pci virtio_blk
tar --create --one-file-system --file /dev/vda --directory / .
sync
END

# The machine stops when /init ends. If that failed, the disk holds no tar file, and the last line here fails.
dpkg-deb --fsys-tarfile "$seed"/srv/apt/linux-image-[0-9]*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$work/vmlinuz"
(cd "$seed" && find . | cpio --quiet --create --format=newc >"$work/initrd")
truncate --size=3G "$work/built.tar"
qemu-system-aarch64 -M virt -cpu cortex-a72 -smp 2 -m 5G -nodefaults -display none -no-reboot -serial file:/dev/stdout \
    -kernel "$work/vmlinuz" -initrd "$work/initrd" -append 'quiet panic=-1 nokaslr mitigations=off init_on_alloc=0' \
    -drive "file=$work/built.tar,format=raw,if=virtio" | cat
mkdir "$root"
tar --extract --numeric-owner --file "$work/built.tar" --directory "$root" .
