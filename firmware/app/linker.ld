INCLUDE regions.ld
ENTRY(_start)

SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) . = ALIGN(4); } > rom
    .data : { *(.data .data.* .sdata .sdata.*) } > sram
    .bss (NOLOAD) : { *(.bss .bss.* .sbss .sbss.* COMMON) } > sram
    /DISCARD/ : { *(.eh_frame .comment) }
}

_ram_start = ORIGIN(sram);
_stack_top = ORIGIN(sram) + LENGTH(sram);
_stack_bytes = _stack_top - ADDR(.bss) - SIZEOF(.bss);
ASSERT(SIZEOF(.data) == 0, "start.S copies no initialised variables: make them const, or zero")
