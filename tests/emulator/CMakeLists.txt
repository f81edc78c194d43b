add_custom_command(OUTPUT rom DEPENDS start.s system.c rom.ld
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib -static
    -fno-pic -mgeneral-regs-only -mno-red-zone -fno-stack-protector -fuse-ld=lld
    -Wl,-T,rom.ld,--oformat=binary,--build-id=none,-e,boot start.s system.c
    -o ${CMAKE_CURRENT_BINARY_DIR}/rom
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
add_custom_target(lanewise_emulator ALL DEPENDS rom)
