// The shapes of OCaml's code whose unwind rules flamekit mends.
        .text
        .globl  caml_call_gc
        .type   caml_call_gc, @function
caml_call_gc:
.Lcollect:
        .cfi_startproc
        ret
        .cfi_endproc
        .size   caml_call_gc, . - caml_call_gc

        .type   allocating, @function
allocating:
        .cfi_startproc
1:      sub     $8, %rsp
        .cfi_adjust_cfa_offset 8
2:      call    *8(%rax)
        call    .Lcollect
        jmp     2b
        push    $40
        call    .Lcollect
        pop     %r10
        jmp     1b
        .fill   32, 1, 0x90
        .cfi_endproc
        .size   allocating, . - allocating

        .type   caml_raise_exn, @function
caml_raise_exn:
        .cfi_startproc
        mov     %rsp, %r13
        mov     %rax, %r12
        mov     64(%r14), %rsp
        mov     %rax, %rdi
        mov     8(%r13), %rsi
        call    .Lcollect
        ret
        .cfi_endproc
        .size   caml_raise_exn, . - caml_raise_exn
