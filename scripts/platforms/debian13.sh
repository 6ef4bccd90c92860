# Runs the README's commands in a Debian 13 that has nothing but its base system.

debian13_root=$platforms_dir/debian13

make_debian13_root() {
  local mirror
  mirror=$(debian_mirror)
  as_root rm -rf --one-file-system "$debian13_root"
  mkdir -p "$platforms_dir"
  say "installing Debian 13 in $debian13_root"
  # In a namespace, so that nothing stays mounted if it is interrupted.
  as_root unshare --mount debootstrap --variant=minbase trixie "$debian13_root" "$mirror" \
    >"$debian13_root.log" || die "debootstrap failed; see $debian13_root.log"
  # It reaches the network as this machine does, and its packages start no services.
  as_root cp -L /etc/{hosts,resolv.conf} "$debian13_root/etc/"
  as_root install -D -m 644 /etc/ssl/certs/ca-certificates.crt "$debian13_root/etc/host-certificates.crt"
  printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$debian13_root/usr/sbin/policy-rc.d"
}

copy_checkout_to_debian13() {
  local checkout=$debian13_root/src/flamekit
  as_root mkdir -p "$checkout" "$debian13_root/src/shared"
  as_root git init --quiet --initial-branch=main "$checkout"
  project_files | tar -C "$root" --null --files-from=- -cf - |
    as_root tar -C "$checkout" --no-same-owner -xf -
}

# in_debian13 COMMAND...: in the copy of the checkout. The kernel's settings are read-only there, so
# that no package can change this machine's.
in_debian13() {
  # shellcheck disable=SC2016 # the inner shell expands them
  as_root unshare --mount bash -euc '
    mount --bind "$1" "$1"
    mount --rbind /dev "$1/dev"
    mount -t proc none "$1/proc"
    mount --bind -o ro "$1/proc/sys" "$1/proc/sys"
    mount --bind -o ro /sys "$1/sys"
    [[ ! -d $2 ]] || mount --bind -o ro "$2" "$1/src/shared"
    exec chroot "$1" env --ignore-environment --chdir=/src/flamekit "${@:3}"' \
    bash "$debian13_root" "$root/../shared" HOME=/root LANG=C.UTF-8 CI=true \
    PATH=/usr/sbin:/usr/bin NODE_EXTRA_CA_CERTS=/etc/host-certificates.crt "$@"
}

check_debian13() {
  need_debian_on_x86_64
  need_packages files debian13
  make_debian13_root
  copy_checkout_to_debian13
  in_debian13 ./dev run examples/search.perf.gz -o flame.svg
  in_debian13 grep -q checksum flame.svg || die "flame.svg lacks the example's hottest function"
  in_debian13 ./dev test
}
