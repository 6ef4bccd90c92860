// A few functions with a table as Go 1.20 writes it. With PLUGIN, the table has no section of its
// own, and is found by a relocation.
#define SIZE 24

        .macro  function name
        .org    text + SIZE * number, 0xcc
        .set    number, number + 1
        .type   \name, @function
        .size   \name, SIZE
\name:
        .endm

        .text
        .set    number, 0
text:
        function work
        sub     $24, %rsp
        mov     %rbp, 16(%rsp)
        call    systemstack
        add     $24, %rsp
        ret
        function systemstack
        cmp     192(%rbx), %rax
        jne     1f
        call    *%rdi
1:      ret
        function morestack
        call    work
        function asmcgocall
        sub     $24, %rsp
        mov     %rbp, 16(%rsp)
        lea     16(%rsp), %rbp
        call    *%rax
        add     $24, %rsp
        ret
        function sigreturn
        syscall
        function goexit
        nop
        .org    text + SIZE * number, 0xcc
end:

        .macro  describe name, sizes, flags, inlined=0
about_\name:
        .long   \name - text, name_of_\name - names, 0, 0
        .long   \sizes - series, zero - series, lines - series, 3 * \inlined, 0, 10
        .byte   0, \flags, 0, 4 * \inlined
        .if     \inlined
        .long   0, 0, inlined_indexes - series, -1, -1, -1, 0
        .endif
        .endm

#ifdef PLUGIN
        .section .data.rel.ro, "aw"
        .globl  table
#else
        .section .gopclntab, "a"
#endif
        .balign 8
table:  .long   0xfffffff1
        .byte   0, 0, 1, 8
        .quad   6, 1, 0, names - table, units - table, files - table, series - table
        .quad   functions - table
names:  .byte   0
name_of_work:
        .asciz  "main.work"
name_of_inlined:
        .asciz  "main.inlined"
        .irp    name, systemstack, morestack, asmcgocall, sigreturn, goexit
name_of_\name:
        .asciz  "runtime.\name"
        .endr
units:  .long   0
files:  .asciz  "main.go"
series: .byte   0
zero:   .byte   2, SIZE, 0
framed: .byte   2, 4, 48, SIZE - 4, 0
lines:  .byte   22, 4, 2, SIZE - 4, 0
inlined_indexes:
        .byte   0, 1, 2, SIZE - 1, 0
functions:
        .irp    name, work, systemstack, morestack, asmcgocall, sigreturn, goexit
        .long   \name - text, about_\name - functions
        .endr
        .long   end - text, 0
        describe work, framed, 0, 1
        describe systemstack, zero, 2
        describe morestack, zero, 2
        describe asmcgocall, framed, 2
        describe sigreturn, zero, 0
        describe goexit, zero, 1
inlined_calls:
        .long   0, name_of_inlined - names, 0, 20

        .section .noptrdata, "aw"
        .balign 8
module: .quad   table, names
        .org    module + 8 * 21
        .quad   end, text
        .org    module + 8 * 38
        .quad   inlined_calls
