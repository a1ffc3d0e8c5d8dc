#!/usr/bin/env bash
# Runs real counts, and the kernels' tests against the plain search, at vector levels that this
# machine may lack. It shows correctness, not speed.
#
#   scripts/emulate.sh [old-x86] [neon] [avx512]      (default: all)
#
# It needs x86-64 Debian with the packages that .ci/run installs. For NEON, ARM_RUST may name a
# Rust installation that has the standard library for aarch64-unknown-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
bochs_pid=
trap '[[ -z $bochs_pid ]] || kill -9 "$bochs_pid" 2>/dev/null; rm -rf "$scratch"' EXIT

# Every kernel and every width of mask, in few enough instructions for an emulator.
readonly TESTS='blocked_squares pieces_of_the_largest_boards pieces_of_large_boards boundary twins every_cut'

# build [CARGO OPTION...]: leaves the command and the library's tests in $scratch.
build() {
  executable() { sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' | tail -n 1; }
  cp "$(cargo build --locked --release --message-format json "$@" | executable)" "$scratch/nqueens"
  cp "$(cargo test --locked --release --lib --no-run --message-format json "$@" | executable)" "$scratch/tests"
}

# checks LEVEL RUNNER: prints the shell commands to run in the folder that holds the binaries.
checks() {
  echo "$2 ./nqueens 12 --method rows -j 2 --format json"
  echo "$2 ./nqueens 15..16 --method checkerboard -j 2 --format json"
  echo "NQUEENS_TEST_SIMD=$1 $2 ./tests $TESTS"
}

# verify LEVEL LOG
verify() {
  for expected in 14200 2279184 14772512; do
    grep -q "\"solutions\":\"$expected\".*\"simd\":\"$1\"" "$2" || fail "$1 did not count $expected" "$2"
  done
  grep -Eq 'test result: .*ok.*\. [1-9][0-9]* passed' "$2" || fail "$1 differs from the plain search" "$2"
  echo "$1: right counts, and $(grep -Eo '[0-9]+ passed' "$2") against the plain search"
}

fail() {
  cat "$2" >&2
  echo "error: $1" >&2
  exit 1
}

# under_qemu LEVEL RUNNER
under_qemu() {
  checks "$1" "$2" | (cd "$scratch" && sh) >"$scratch/log" 2>&1 || true
  verify "$1" "$scratch/log"
}

old_x86() {
  build
  # The first has SSE4.2, and the second only runs the portable code.
  under_qemu scalar 'qemu-x86_64 -cpu Nehalem'
  under_qemu scalar 'qemu-x86_64 -cpu core2duo'
}

neon() {
  PATH=${ARM_RUST:+$ARM_RUST/bin:}$PATH CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    build --target aarch64-unknown-linux-gnu --target-dir "${CARGO_TARGET_DIR:-target}/arm"
  under_qemu neon 'qemu-aarch64 -L /usr/aarch64-linux-gnu'
}

# QEMU has no AVX-512, so Bochs boots a Linux whose init runs the checks.
avx512() {
  build
  mkdir -p "$scratch"/{packages,root/dev,iso/isolinux}
  pushd "$scratch" >/dev/null
  kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2; exit }')
  (cd packages && apt-get -qq -o APT::Sandbox::User=root download isolinux syslinux-common busybox-static "$kernel")
  for package in packages/*.deb; do dpkg-deb -x "$package" packages; done

  cp nqueens tests "$(find packages -type f -name busybox -path '*bin*')" root
  ldd ./tests ./nqueens | grep -o '/[^ :]*\.so[^ ]*' | sort -u | xargs cp -L --parents -t root
  mknod root/dev/console c 5 1
  printf '#!/busybox sh\n%s\necho finished\n/busybox sleep 999\n' "$(checks avx512 '' && echo ./nqueens 17 --simd avx512bw --format json)" >root/init
  chmod +x root/init
  (cd root && find . | cpio --quiet -o -H newc) >iso/initrd

  cp packages/boot/vmlinuz-* iso/vmlinuz
  cp packages/usr/lib/ISOLINUX/isolinux.bin packages/usr/lib/syslinux/modules/bios/ldlinux.c32 iso/isolinux
  echo 'default /vmlinuz initrd=/initrd console=ttyS0,115200 loglevel=3 mitigations=off' \
    'noxsaves clearcpuid=xsavec,pku,fsrm cryptomgr.notests' >iso/isolinux/isolinux.cfg
  genisoimage -quiet -o boot.iso -b isolinux/isolinux.bin -c isolinux/boot.cat \
    -no-emul-boot -boot-load-size 4 -boot-info-table iso
  cat >bochsrc <<'END'
megs: 1024
cpu: model=corei7_icelake_u, ips=100000000
romimage: file=/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
display_library: term
com1: enabled=1, mode=file, dev=log
sound: driver=dummy
speaker: enabled=0
clock: sync=none
panic: action=fatal
END
  echo c >bochs.rc
  : >log
  # Bochs never ends by itself, so it must not outlive this script.
  TERM=vt100 setpriv --pdeathsig KILL bochs -q -f bochsrc -rc bochs.rc </dev/null >/dev/null 2>&1 &
  bochs_pid=$!
  disown
  for _ in $(seq 2700); do
    if grep -Eq '^finished|Kernel panic' log || ! kill -0 "$bochs_pid" 2>/dev/null; then break; fi
    sleep 1
  done
  kill -9 "$bochs_pid" 2>/dev/null || true
  bochs_pid=
  verify avx512 log
  grep -q '"solutions":"95815104".*"simd":"avx512bw"' log || fail 'avx512bw did not count 95815104' log
  popd >/dev/null
}

(($# > 0)) || set -- old-x86 neon avx512
for level; do
  case $level in
    old-x86) old_x86 ;;
    neon) neon ;;
    avx512) avx512 ;;
    *) echo "usage: $0 [old-x86] [neon] [avx512]" >&2 && exit 2 ;;
  esac
done
