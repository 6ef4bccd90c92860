// For arm64, without libc: _start calls outer, inner, spin and leaf, and all but the first and the
// last sign their return addresses.
#define CALLED __attribute__((noipa))

static volatile unsigned long sink;

CALLED static void leaf(void) {
  for (int i = 0; i < 100000; ++i) sink += i;
}

CALLED static void spin(void) {
  for (int i = 0; i < 1000; ++i) leaf();
}

// Work after a call keeps it from becoming a jump.
CALLED static void inner(void) { spin(), ++sink; }
CALLED __attribute__((used)) static void outer(void) { inner(), ++sink; }

__asm__(
    ".globl _start\n"
    ".type _start, %function\n"
    "_start:\n"
    "  .cfi_startproc\n"
    "  .cfi_undefined x30\n"
    "  bl outer\n"
    "  mov x0, 0\n"
    "  mov x8, 93\n"  // exit
    "  svc 0\n"
    "  .cfi_endproc\n"
    ".size _start, . - _start\n");
