# From the reset vector to 64-bit code with every vector register switched on.
  .code16
  .section .reset, "ax"
  ljmp $0xf000, $real_mode - 0xf0000
  .org 16

  .text
real_mode:
  mov $page_tables, %eax
  mov %eax, %cr3
  mov $0x40620, %eax # XSAVE, SSE and its exceptions, long addresses
  mov %eax, %cr4
  mov $0xc0000080, %ecx
  mov $0x101, %eax # Long mode, syscall
  xor %edx, %edx
  wrmsr
  lgdtl %cs:segments - 0xf0000
  mov $0x80010023, %eax # Paging, read-only pages, protection
  mov %eax, %cr0
  ljmpl $8, $long_mode

  .code64
long_mode:
  # Bochs hands out memory in blocks of 128 KiB, in the order of their first use, and yet reads the
  # image into consecutive ones. So the image's blocks must be used first.
  mov $96 << 20, %eax
1:
  mov (%rax), %ecx
  add $128 << 10, %eax
  cmp $256 << 20, %eax
  jne 1b

  mov $0x90000, %esp
  xor %ecx, %ecx
  xor %edx, %edx
  mov $0xe7, %eax # x87, SSE, AVX and AVX-512
  xsetbv
  fninit
  call boot
  mov %rdx, %rsp
  xor %edx, %edx
  jmp *%rax

# The program runs in ring 0 too, so this needs no change of privilege.
  .globl enterSystemCall
enterSystemCall:
  lea -128(%rsp), %rsp # The red zone
  .irp register, rcx, rdi, rsi, rdx, r8, r9, r10
  push %\register
  .endr
  mov %rax, %rcx
  call systemCall
  .irp register, r10, r9, r8, rdx, rsi, rdi, rcx
  pop %\register
  .endr
  lea 128(%rsp), %rsp
  jmp *%rcx

  .balign 8
descriptors:
  .quad 0, 0x00af9b000000ffff, 0x00cf93000000ffff
segments:
  .word segments - descriptors - 1
  .long descriptors

# Until `boot` makes finer ones, these map 256 MiB in pages that are marked as used and written.
  .balign 4096
page_tables:
  .rept 2
  .quad . + 4096 + 0x23
  .balign 4096, 0
  .endr
  .set page, 0
  .rept 128
  .quad page << 21 | 0xe3
  .set page, page + 1
  .endr
