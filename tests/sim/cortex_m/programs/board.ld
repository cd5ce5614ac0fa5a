ENTRY(reset)

MEMORY {
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 256K
    RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 128K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text* .rodata*) KEEP(*(.init .fini)) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(4) { data_start = .; *(.data* .in_ram) data_end = .; } > RAM AT > FLASH
    data_copy = LOADADDR(.data);
    .bss : { *(.bss* COMMON) } > RAM
    end = .;
}
