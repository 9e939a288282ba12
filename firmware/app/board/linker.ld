INCLUDE regions.ld
ENTRY(_start)

SECTIONS {
    .text : {
        KEEP(*(.text.start))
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
