// What each processor's messenger.S shares.

// objc_class, DispatchTable, SelectorHeader, objc_super, objc_method, BlockLiteral and Trampoline
#define CLASS_SUPERCLASS 8
#define CLASS_TABLE 16
#define TABLE_SLOTS 16
#define SELECTOR_SLOT -5
#define SUPER_CLASS 8
#define METHOD_IMPLEMENTATION 16
#define BLOCK_INVOKE 16
#define TRAMPOLINE_PAYLOAD 8

.macro BEGIN name
  .globl \name
  .type \name, @function
  .p2align 6
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm
