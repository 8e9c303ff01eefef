#!/bin/sh
# Loads the virtual parts, and hides from Island the two that belong to the tests: a cable, and a phone's radio.
set -eu
modprobe -a virtio_net mac80211_hwsim vivid snd-aloop
for device in 0 1; do v4l2-ctl --silent --device $device --set-dv-bt-timings index=3; done  # 1280 x 720, 24 a second
v4l2-ctl --device 0 --set-ctrl test_pattern=5,osd_text_mode=2  # black until it is fed, and none of vivid's own text

ip netns add tests
ip link set eth0 netns tests
ip -n tests address add 10.0.2.15/24 dev eth0
ip -n tests link set eth0 up

ip netns add phone
iw phy phy1 set netns name phone
