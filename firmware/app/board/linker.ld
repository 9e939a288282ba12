INCLUDE regions.ld
ENTRY(_start)

SECTIONS {
    .text : {
        KEEP(*(.text.start))
        /* The code that a key agreement comes back to. The CPU's cache has one place for each address modulo 2 KB.
         * Of the orders that were tried on a model of it, this one missed least, wherever the other code lay. */
        *(.text.decode_u) *(.text.lc_sec1_decode) *(.text.to_number) *(.text.lc_begin_loading)
        *(.text.lc_words_from_bytes) *(.text.agree) *(.text.board_await_core) *(.text.begin_next)
        *(.text.lc_end_loading) *(.text.decode_divisor) *(.text.lc_write_ports) *(.text.read_divisor)
        *(.text.litecurve_poll*) *(.text.lc_complete*) *(.text.board_keep_alive) *(.text.check_secret)
        *(.text.lc_sec1_load) *(.text.load_divisor) *(.text.lc_read_ports) *(.text.lc_sec1_read)
        *(.text.load_u) *(.text.lc_end_multiplying) *(.text.conclude_secret) *(.text.wipe_and_deliver)
        *(.text.lc_end_method*)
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
