/* From reset to main. Interrupts stay off; a trap starts over, which also clears every key. */
    .section .text.start, "ax"
    .global _start
_start:
    la t0, _start
    csrw mtvec, t0
    .option push
    .option norelax /* or the linker would find gp by gp */
    la gp, __global_pointer$
    .option pop
    la t0, _ram_start
    la sp, _stack_top
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bltu t0, sp, 1b
    j main

/* In assembly, as C has no name for what lies below the stack pointer. */
    .section .text.board_wipe_stack, "ax"
    .global board_wipe_stack
board_wipe_stack:
    la t0, _stack_bottom
2:  sw zero, 0(t0)
    sw zero, 4(t0)
    sw zero, 8(t0)
    sw zero, 12(t0)
    addi t0, t0, 16
    bltu t0, sp, 2b
    ret
