INCLUDE regions.ld
ENTRY(_start)

SECTIONS {
    .text : {
        KEEP(*(.text.start))
        /* A key agreement's code, in the order of its use, so that little is evicted from the CPU's 2 KB cache early. */
        *(.text.agree .text.to_number .text.lc_begin_loading)
        *(.text.lc_words_from_bytes .text.lc_sec1_decode .text.decode_divisor)
        *(.text.lc_complete* .text.litecurve_poll* .text.board_await_core .text.board_keep_alive)
        *(.text.lc_end_loading .text.lc_sec1_load .text.load_divisor .text.lc_write_ports)
        *(.text.lc_end_multiplying .text.lc_end_method* .text.lc_sec1_read .text.read_divisor .text.lc_read_ports)
        *(.text.check_secret .text.lc_end_plainly .text.wipe_and_deliver .text.conclude_secret)
        *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(4);
    } > rom
    .data : { *(.data .data.* .sdata .sdata.*) } > sram
    .bss (NOLOAD) : { *(.sbss .sbss.*) *(.bss .bss.* COMMON) } > sram
    /DISCARD/ : { *(.eh_frame .comment) }
}

_ram_start = ORIGIN(sram);
__global_pointer$ = ORIGIN(sram) + 2048; /* the small variables come first, and take one instruction to reach */
_stack_top = ORIGIN(sram) + LENGTH(sram);
/* No more than is needed, as all of it is wiped after a request. */
_stack_bytes = MIN(MAX(3072, LENGTH(sram) / 8), (_stack_top - ADDR(.bss) - SIZEOF(.bss)) & ~15);
_stack_bottom = _stack_top - _stack_bytes;
ASSERT(SIZEOF(.data) == 0, "start.S copies no initialised variables: make them const, or zero")
