/* 64 KiB in the place of a PC's BIOS. */
SECTIONS {
  .bss 0x10000 (NOLOAD) : { *(.bss*) }
  .text 0xf0000 : { *(.text*) *(.rodata*) }
  .reset 0xffff0 : { *(.reset) }
  /DISCARD/ : { *(.eh_frame*) }
}
