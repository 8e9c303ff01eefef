#!/usr/bin/env bash
# Builds Debian for arm64 in the given folder, as near to a fresh Pi OS Lite as Debian's own packages go.
set -euo pipefail

root=$1
release=trixie  # what Raspberry Pi Imager writes
system=(linux-image-arm64 initramfs-tools systemd-sysv udev dbus libpam-systemd e2fsprogs sudo openssh-server
    network-manager wpasupplicant wireless-regdb avahi-daemon libnss-mdns polkitd iproute2 procps less
    python3-venv gcc libc6-dev curl alsa-utils)
for_the_tests=(iw dhcpcd-base v4l-utils)
# Only fetched, into /srv/apt, for the owner and install.sh to install.
on_offer=(git python3-dev espeak-ng dnsmasq-base)

if ! arch-test arm64 >/dev/null; then
    # Packages' scripts are ARM programs. Where no systemd has told the kernel of qemu, tell it for this build.
    mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
    trap 'echo -1 >/proc/sys/fs/binfmt_misc/qemu-aarch64; umount /proc/sys/fs/binfmt_misc' EXIT
    cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
fi

# shellcheck disable=SC2016  # apt's own notation
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
: "${mirror:?apt knows no Debian mirror. Run apt-get update.}"

# shellcheck disable=SC2016  # each hook is given the folder as $1
mmdebstrap --arch=arm64 --variant=apt --include="${system[*]} ${for_the_tests[*]}" \
    --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
    --essential-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
    --customize-hook='printf "%s\n" virtio_pci virtio_blk ext4 >>"$1/etc/initramfs-tools/modules"' \
    --customize-hook='chroot "$1" update-initramfs -u' \
    --customize-hook='mkdir -p "$1/srv/apt/partial"' \
    --customize-hook='APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get install --yes --download-only \
        -o Dir::Cache::Archives="$1/srv/apt" '"${on_offer[*]}" \
    --customize-hook='chroot "$1" sh -ec "groupadd -r gpio; groupadd -r spi; useradd -m -s /bin/bash -G sudo owner"' \
    "$release" "$root" "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main"

# install.sh asks apt for Pi OS's camera programs, which Debian lacks, so an empty package has their name.
empty=$root/tmp/rpicam-apps-lite
install -D /dev/stdin "$empty/DEBIAN/control" <<END
Package: rpicam-apps-lite
Version: 0
Architecture: all
Maintainer: Island
Description: Empty
END
dpkg-deb --build "$empty" "$root/srv/apt"
rm -r "$empty"
(cd "$root/srv/apt" && apt-ftparchive packages . >Packages)
