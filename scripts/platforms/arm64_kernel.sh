# Boots Debian's arm64 kernel under qemu, without a network. tests/platforms/arm64_init.sh records
# there, and hands what it got back on a disk.

arm64_vm_dir=$arm64_dir/machine

# add_arm64_libraries FOLDER PROGRAM...: copies the libraries that the programs load.
add_arm64_libraries() {
  local program library
  for program in "${@:2}"; do
    while read -r library; do
      cp -L "$arm64_root/usr/lib/aarch64-linux-gnu/$library" "$1/lib/"
    done < <(on_arm64 -E LD_TRACE_LOADED_OBJECTS=1 "$program" | awk '$2 == "=>" { print $1 }')
  done
}

# build_arm64_subjects FOLDER: the programs to record. Their return addresses are signed.
build_arm64_subjects() {
  local programs=$root/tests/programs
  local flags=(-O2 -g -w -pthread -mbranch-protection=standard "-ffile-prefix-map=$root=.")
  aarch64-linux-gnu-gcc "${flags[@]}" -fomit-frame-pointer "$programs/paths.c" -o "$1/paths"
  aarch64-linux-gnu-gcc "${flags[@]}" "$programs/paths.c" -o "$1/paths-fp"
  aarch64-linux-gnu-gcc "${flags[@]}" -shared -fPIC "$programs/plugin.c" -o "$1/plugin.so"
  aarch64-linux-gnu-gcc "${flags[@]}" "$root/bench/subjects/churn.c" -o "$1/churn"
  aarch64-linux-gnu-g++ "${flags[@]}" -std=c++20 -fomit-frame-pointer "$programs/allocations.cpp" \
    -o "$1/allocations"
  # Without libc, it is small enough to be a fixture, and all of it is our own.
  aarch64-linux-gnu-gcc "${flags[@]}" -g0 -fomit-frame-pointer -static -nostdlib \
    -Wl,--build-id,-z,max-page-size=4096 "$programs/signed_returns.c" -o "$1/signed_returns"
}

make_arm64_initramfs() {
  local folder=$arm64_vm_dir/initramfs
  mkdir -p "$folder"/{bin,dev,lib/flamekit,modules,proc,sys,tmp,work}
  cp "$root/tests/platforms/arm64_init.sh" "$folder/init"
  cp "$arm64_root"/usr/bin/{busybox,perf} "$arm64_dir/build/bin/flamekit" "$folder/bin/"
  cp "$arm64_dir/build/lib/flamekit/libflamekit-heap.so" "$folder/lib/flamekit/"
  cp -L "$arm64_root/lib/ld-linux-aarch64.so.1" "$folder/lib/"
  add_arm64_libraries "$folder" "$folder"/bin/{perf,flamekit}
  find "$arm64_root/usr/lib/modules" -name 'virtio*.ko*' -exec cp {} "$folder/modules/" \;
  build_arm64_subjects "$folder/work"
  (cd "$folder" && find . | cpio --create --quiet --format=newc --owner=0:0) >"$folder.cpio"
}

check_arm64_kernel() {
  local disk=$arm64_vm_dir/disk.tar
  build_for_arm64 flamekit
  need_packages kernel
  rm -rf "$arm64_vm_dir"
  make_arm64_initramfs
  truncate --size=512M "$disk"
  say "booting; the console goes to $arm64_vm_dir/console.log"
  # With SVE, perf 6.1 asks for a register that a timer's samples cannot have, and fails.
  timeout --foreground 30m qemu-system-aarch64 -machine virt -smp 2 -m 2G \
    -cpu max,pauth-impdef=on,sve=off \
    -nodefaults -nic none -display none -no-reboot -serial "file:$arm64_vm_dir/console.log" \
    -kernel "$arm64_root"/boot/vmlinuz-* -initrd "$arm64_vm_dir/initramfs.cpio" \
    -append 'console=ttyAMA0 quiet panic=-1' \
    -drive "file=$disk,format=raw,if=none,id=results" -device virtio-blk-device,drive=results </dev/null
  mkdir "$arm64_vm_dir/results"
  tar -C "$arm64_vm_dir/results" -xmf "$disk"
  rm "$disk"
  FLAMEKIT_PLATFORM=$arm64_vm_dir/results run_platform_tests arm64_kernel.test.ts
}
