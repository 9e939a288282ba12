/* From reset to main. Interrupts stay off; a trap starts over, which also clears every key. */
    .section .text.start, "ax"
    .global _start
_start:
    la t0, _start
    csrw mtvec, t0
    la t0, _ram_start
    la sp, _stack_top
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bltu t0, sp, 1b
    j main
