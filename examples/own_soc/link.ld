INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
    .text : { *(.start) *(.text* .rodata* .srodata*) } > rom
    .data : { *(.data* .sdata* .bss* .sbss*) } > sram
}

_stack_top = ORIGIN(sram) + LENGTH(sram);
ASSERT(SIZEOF(.data) == 0, "_start sets up no variables")
