#!/bin/sh
# Runs a command on Linux with no network but loopback, and ends whatever it leaves running.
exec unshare --map-root-user --net --pid --kill-child --mount-proc \
  sh -c 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?' sh "$@"
