# Cross-compiles for arm64, and runs the result under qemu's emulation of single programs.

arm64_dir=$platforms_dir/arm64
arm64_root=$arm64_dir/root

# The table's headers and libraries. llvm-dev would bring a gigabyte along for one small archive.
arm64_libraries() {
  packages | awk '$1 ~ /^(build|gtest)$/ && $3 ~ /-dev$/ && $3 != "llvm-dev" { print $3 }'
}

# The libraries to build against, and a kernel and the programs that arm64_kernel.sh runs on it.
need_arm64_root() {
  local apt=$arm64_dir/apt wanted
  mapfile -t wanted < <(arm64_libraries)
  wanted+=(libstdc++6 busybox-static linux-perf)
  ! grep -qsxF -- "${wanted[*]}" "$arm64_root/.installed" || return 0
  say "unpacking Debian's arm64 packages in $arm64_root"
  rm -rf "$arm64_root" "$apt"
  start_private_apt "$apt" deb arm64
  private_apt "$apt" install --download-only --no-install-recommends "${wanted[@]}"
  private_apt "$apt" download "$(dependency_of "$apt" llvm-dev 'llvm-[0-9]+-dev')" \
    "$(dependency_of "$apt" linux-image-cloud-arm64 'linux-image-.*')"
  unpack_debs "$apt" "$arm64_root"
  rm -rf "$apt"
  echo "${wanted[*]}" >"$arm64_root/.installed"
}

# on_arm64 PROGRAM ARG...: the standard's way of signing pointers is slow to emulate.
on_arm64() {
  qemu-aarch64 -cpu max,pauth-impdef=on -L "$arm64_root" "$@"
}

# build_for_arm64 TARGET...: with pointer authentication, as Debian 13 and Fedora build everything.
build_for_arm64() {
  need_debian_on_x86_64
  need_packages build node foreign arm64
  need_arm64_root
  configure test "$arm64_dir/build" --toolchain "$root/cmake/Arm64Toolchain.cmake" \
    -DCMAKE_SYSROOT="$arm64_root" -DCMAKE_CXX_FLAGS=-mbranch-protection=standard
  compile "$arm64_dir/build" "$@"
}

# The kernel cannot start an arm64 program by itself. This passes on the name that it was called by,
# which picks a drop-in script.
write_arm64_launcher() {
  cat >"$1" <<END
#!/usr/bin/env bash
$(declare -p arm64_root arm64_dir && declare -f on_arm64)
on_arm64 -0 "\$0" "\$arm64_dir/build/bin/flamekit" "\$@"
END
  chmod +x "$1"
}

check_arm64() {
  build_for_arm64 all
  # These two only repeat themselves, and take over a quarter of an hour here.
  GTEST_FILTER='-*CutAnywhere*:Noise*' run_unit_tests "$arm64_dir/build"
  write_arm64_launcher "$arm64_dir/flamekit"
  check_known_answers "$arm64_dir/flamekit"
}
