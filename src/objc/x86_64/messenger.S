// Sends messages under the System V calling convention, which leaves r10 and r11 free between a caller and its callee.
#include "objc/messenger.inc"

#define TRAMPOLINE_DISTANCE 4096

// CallFrame
#define INTEGERS 128
#define VECTORS_USED 176
#define STACK 184
#define VECTOR_RESULTS 192
#define INTEGER_RESULTS 224
#define X87_RESULTS 240
#define X87_RESULTS_USED 272
#define FRAME_SIZE 288

// Exceptions pass through the functions that call others, so their frames are described.
.macro OPEN_FRAME size
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .if \size
  sub $(\size), %rsp
  .endif
.endm

.macro CLOSE_FRAME
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
.endm

// Applies SAVE or LOAD to each register that may hold an argument.
.macro ARGUMENTS action, frame
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  \action movaps, %xmm\n, 16*\n(\frame)
  .endr
  .set offset, INTEGERS
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  \action mov, %\register, offset(\frame)
  .set offset, offset + 8
  .endr
.endm

.macro RESULTS action, frame
  \action movaps, %xmm0, VECTOR_RESULTS(\frame)
  \action movaps, %xmm1, VECTOR_RESULTS+16(\frame)
  \action mov, %rax, INTEGER_RESULTS(\frame)
  \action mov, %rdx, INTEGER_RESULTS+8(\frame)
.endm

.macro SAVE move, register, place
  \move \register, \place
.endm

.macro LOAD move, register, place
  \move \place, \register
.endm

// A program that is built for AVX passes wide vectors in registers whose upper parts the C library clears. They are
// kept above the CallFrame. This changes rax, rdx and r10.
#define WIDE_VECTORS_SIZE 1728
#define XSAVE_HEADER 512
#define XMM_YMM_AND_ZMM 0x46
.macro WIDE_VECTORS instruction
  cmpb $0, metalloid_objc_has_avx(%rip)
  je 4f
  lea FRAME_SIZE+63(%rsp), %r10
  and $-64, %r10
  .ifc \instruction, xsave
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movq $0, XSAVE_HEADER+8*\n(%r10)
  .endr
  .endif
  mov $(XMM_YMM_AND_ZMM), %eax
  xor %edx, %edx
  \instruction (%r10)
4:
.endm

// These three put in r10 the class where the search for a method begins.
.macro CLASS_OF_OBJECT receiver
  mov (\receiver), %r10
.endm

.macro CLASS_IN_SUPER receiver
  mov SUPER_CLASS(\receiver), %r10
.endm

.macro PARENT_OF_CLASS_IN_SUPER receiver
  mov SUPER_CLASS(\receiver), %r10
  mov CLASS_SUPERCLASS(%r10), %r10
.endm

// With `super`, the receiver is an objc_super.
.macro DISPATCH find_class, receiver, selector, super=0
  \find_class \receiver
  mov CLASS_TABLE(%r10), %r10
  mov SELECTOR_SLOT(\selector), %r11d
  cmp (%r10), %r11
  jae 1f
  mov TABLE_SLOTS(%r10,%r11,8), %r11
  test %r11, %r11
  jz 1f
  .if \super
  mov (\receiver), \receiver
  .endif
  jmp *%r11
1:
  \find_class \receiver
  .if \super
  mov (\receiver), \receiver
  .endif
  jmp miss
.endm

// The selector is odd. If this register is not, the address of a result has pushed the receiver into it.
.macro IF_RESULT_IN_MEMORY target
  test $1, %sil
  jz \target
.endm

  .text

BEGIN objc_msgSend
.Lsend:
  IF_RESULT_IN_MEMORY .Lsend_stret
  test %rdi, %rdi
  jz .Lnil
  DISPATCH CLASS_OF_OBJECT, %rdi, %rsi
.Lnil:
  xor %eax, %eax
  xor %edx, %edx
  xorps %xmm0, %xmm0
  xorps %xmm1, %xmm1
  ret
END objc_msgSend

// For a nil receiver, the compiler zeroes the result.
BEGIN objc_msgSend_stret
.Lsend_stret:
  test %rsi, %rsi
  jz 2f
  DISPATCH CLASS_OF_OBJECT, %rsi, %rdx
2:
  mov %rdi, %rax
  ret
END objc_msgSend_stret

.macro SEND_FOR_X87 name, results
BEGIN \name
  test %rdi, %rdi
  jnz .Lsend
  .rept \results
  fldz
  .endr
  jmp .Lnil
END \name
.endm

SEND_FOR_X87 objc_msgSend_fpret, 1
SEND_FOR_X87 objc_msgSend_fp2ret, 2

.macro SEND_SUPER name, find_class
BEGIN \name
  IF_RESULT_IN_MEMORY .L\name\()_stret
  DISPATCH \find_class, %rdi, %rsi, 1
END \name

BEGIN \name\()_stret
.L\name\()_stret:
  DISPATCH \find_class, %rsi, %rdx, 1
END \name\()_stret
.endm

SEND_SUPER objc_msgSendSuper, CLASS_IN_SUPER
SEND_SUPER objc_msgSendSuper2, PARENT_OF_CLASS_IN_SUPER

.macro INVOKE_METHOD name, method
BEGIN \name
  mov METHOD_IMPLEMENTATION(\method), %r11
  mov (\method), \method
  jmp *%r11
END \name
.endm

INVOKE_METHOD method_invoke, %rsi
INVOKE_METHOD method_invoke_stret, %rdx

// The table of the class in r10 lacks the method.
  .type miss, @function
miss:
  .cfi_startproc
  OPEN_FRAME (FRAME_SIZE+WIDE_VECTORS_SIZE)
  ARGUMENTS SAVE, %rsp
  mov %r10, %rdi
  mov %rsp, %rsi
  WIDE_VECTORS xsave
  call metalloid_objc_miss
  mov %rax, %r11
  WIDE_VECTORS xrstor
  ARGUMENTS LOAD, %rsp
  CLOSE_FRAME
  jmp *%r11
END miss

BEGIN _objc_msgForward
  .globl _objc_msgForward_stret
  .type _objc_msgForward_stret, @function
_objc_msgForward_stret:
  OPEN_FRAME (FRAME_SIZE+WIDE_VECTORS_SIZE)
  ARGUMENTS SAVE, %rsp
  lea 16(%rbp), %rax
  mov %rax, STACK(%rsp)
  movq $0, X87_RESULTS_USED(%rsp)
  mov %rsp, %rdi
  WIDE_VECTORS xsave
  call metalloid_objc_forward
  test %al, %al
  jz 1f
  WIDE_VECTORS xrstor
  ARGUMENTS LOAD, %rsp
  .cfi_remember_state
  CLOSE_FRAME
  jmp .Lsend
  .cfi_restore_state
1:
  RESULTS LOAD, %rsp
  cmpq $1, X87_RESULTS_USED(%rsp)
  jb 3f
  je 2f
  fldt X87_RESULTS+16(%rsp)
2:
  fldt X87_RESULTS(%rsp)
3:
  CLOSE_FRAME
  ret
END _objc_msgForward

BEGIN metalloid_objc_call
  OPEN_FRAME 16
  mov %rdi, %r11
  mov %rsi, %r10
  mov %rsi, -8(%rbp)
  sub %rdx, %rsp
  and $-16, %rsp
  mov %rsp, %rdi
  mov STACK(%r10), %rsi
  mov %rdx, %rcx
  rep movsb
  ARGUMENTS LOAD, %r10
  call *%r11
  mov -8(%rbp), %r10
  RESULTS SAVE, %r10
  cmpq $1, X87_RESULTS_USED(%r10)
  jb 1f
  fstpt X87_RESULTS(%r10)
  je 1f
  fstpt X87_RESULTS+16(%r10)
1:
  CLOSE_FRAME
  ret
END metalloid_objc_call

.macro CALL_BLOCK name, receiver, selector
BEGIN \name
  mov \receiver, \selector
  mov TRAMPOLINE_PAYLOAD(%r11), \receiver
  jmp *BLOCK_INVOKE(\receiver)
END \name
.endm

CALL_BLOCK metalloid_objc_call_block, %rdi, %rsi
CALL_BLOCK metalloid_objc_call_block_stret, %rsi, %rdx

BEGIN metalloid_objc_widen_result
  OPEN_FRAME 0
  call *TRAMPOLINE_PAYLOAD(%r11)
  movzbl %al, %eax
  CLOSE_FRAME
  ret
END metalloid_objc_widen_result

  .section .rodata
  .globl metalloid_objc_trampoline
  .p2align 4
metalloid_objc_trampoline:
1:
  lea 1b+TRAMPOLINE_DISTANCE(%rip), %r11
  jmp *(%r11)
  .p2align 4

  .section .note.GNU-stack, "", @progbits
