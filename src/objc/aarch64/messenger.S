// Sends messages under AAPCS64, which leaves x9 to x17 free between a caller and its callee. The address of a result
// has a register of its own, so each name with _stret is only another for the same code.
#include "objc/messenger.inc"

#define TRAMPOLINE_DISTANCE 65536

// CallFrame
#define INTEGERS 128
#define RESULT_ADDRESS 192
#define STACK 200
#define VECTOR_RESULTS 208
#define INTEGER_RESULTS 272
#define FRAME_SIZE 288

.macro ALSO name
  .globl \name
  .type \name, @function
\name:
.endm

// Exceptions pass through the functions that call others, so their frames are described.
.macro OPEN_FRAME size
  stp x29, x30, [sp, -16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  .if \size
  sub sp, sp, \size
  .endif
.endm

.macro CLOSE_FRAME
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
.endm

// With `st` or `ld`, these save or load each register that may hold an argument or a result.
.macro ARGUMENTS action, frame
  \action\()p q0, q1, [\frame]
  \action\()p q2, q3, [\frame, 32]
  \action\()p q4, q5, [\frame, 64]
  \action\()p q6, q7, [\frame, 96]
  \action\()p x0, x1, [\frame, INTEGERS]
  \action\()p x2, x3, [\frame, INTEGERS+16]
  \action\()p x4, x5, [\frame, INTEGERS+32]
  \action\()p x6, x7, [\frame, INTEGERS+48]
  \action\()r x8, [\frame, RESULT_ADDRESS]
.endm

.macro RESULTS action, frame
  \action\()p q0, q1, [\frame, VECTOR_RESULTS]
  \action\()p q2, q3, [\frame, VECTOR_RESULTS+32]
  \action\()p x0, x1, [\frame, INTEGER_RESULTS]
.endm

// The search begins at the class in x16. The table's contents are ordered after its address by depending on it, and
// the method is acquired, so that it sees what +initialize did on another thread.
.macro DISPATCH
  ldr x9, [x16, CLASS_TABLE]
  ldur w10, [x1, SELECTOR_SLOT]
  ldr x11, [x9], TABLE_SLOTS
  cmp x10, x11
  b.hs miss
  add x9, x9, x10, lsl 3
  ldar x17, [x9]
  cbz x17, miss
  br x17
.endm

  .text

// For a nil receiver, the compiler zeroes a result in memory.
BEGIN objc_msgSend
ALSO objc_msgSend_stret
ALSO objc_msgSend_fpret
ALSO objc_msgSend_fp2ret
.Lsend:
  cbz x0, 1f
  ldr x16, [x0]
  DISPATCH
1:
  mov x1, 0
  .irp n, 0, 1, 2, 3
  movi v\n\().2d, 0
  .endr
  ret
END objc_msgSend

BEGIN objc_msgSendSuper
ALSO objc_msgSendSuper_stret
  ldr x16, [x0, SUPER_CLASS]
  ldr x0, [x0]
  DISPATCH
END objc_msgSendSuper

BEGIN objc_msgSendSuper2
ALSO objc_msgSendSuper2_stret
  ldr x16, [x0, SUPER_CLASS]
  ldr x16, [x16, CLASS_SUPERCLASS]
  ldr x0, [x0]
  DISPATCH
END objc_msgSendSuper2

BEGIN method_invoke
ALSO method_invoke_stret
  ldr x17, [x1, METHOD_IMPLEMENTATION]
  ldr x1, [x1]
  br x17
END method_invoke

// The table of the class in x16 lacks the method.
  .type miss, @function
miss:
  .cfi_startproc
  OPEN_FRAME FRAME_SIZE
  ARGUMENTS st, sp
  mov x0, x16
  mov x1, sp
  bl metalloid_objc_miss
  mov x17, x0
  ARGUMENTS ld, sp
  CLOSE_FRAME
  br x17
END miss

BEGIN _objc_msgForward
ALSO _objc_msgForward_stret
  OPEN_FRAME FRAME_SIZE
  ARGUMENTS st, sp
  add x9, x29, 16
  str x9, [sp, STACK]
  mov x0, sp
  bl metalloid_objc_forward
  tbz w0, 0, 1f
  ARGUMENTS ld, sp
  .cfi_remember_state
  CLOSE_FRAME
  b .Lsend
  .cfi_restore_state
1:
  RESULTS ld, sp
  CLOSE_FRAME
  ret
END _objc_msgForward

BEGIN metalloid_objc_call
  OPEN_FRAME 16
  stur x1, [x29, -8]
  mov x17, x0
  mov x16, x1
  sub x9, sp, x2
  and sp, x9, -16
  ldr x9, [x16, STACK]
1:
  subs x2, x2, 8
  b.lo 2f
  ldr x10, [x9, x2]
  str x10, [sp, x2]
  b 1b
2:
  ARGUMENTS ld, x16
  blr x17
  ldur x16, [x29, -8]
  RESULTS st, x16
  CLOSE_FRAME
  ret
END metalloid_objc_call

BEGIN metalloid_objc_call_block
ALSO metalloid_objc_call_block_stret
  mov x1, x0
  ldr x0, [x16, TRAMPOLINE_PAYLOAD]
  ldr x17, [x0, BLOCK_INVOKE]
  br x17
END metalloid_objc_call_block

BEGIN metalloid_objc_widen_result
  OPEN_FRAME 0
  ldr x17, [x16, TRAMPOLINE_PAYLOAD]
  blr x17
  uxtb w0, w0
  CLOSE_FRAME
  ret
END metalloid_objc_widen_result

  .section .rodata
  .globl metalloid_objc_trampoline
  .p2align 4
metalloid_objc_trampoline:
  adr x16, TRAMPOLINE_DISTANCE
  ldr x17, [x16]
  br x17
  .p2align 4

  .section .note.GNU-stack, "", @progbits
