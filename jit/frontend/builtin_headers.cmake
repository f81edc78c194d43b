# Writes builtin_headers.inc, through which Clang's headers for C and x86 become a part of the code.
set(folder ${clang_resource_dir}/include)
file(GLOB headers RELATIVE ${folder}
  ${folder}/std*.h ${folder}/__std*.h ${folder}/__float*.h ${folder}/*intrin*.h ${folder}/mm*.h
  ${folder}/cpuid.h ${folder}/float.h ${folder}/inttypes.h ${folder}/iso646.h ${folder}/limits.h
  ${folder}/tgmath.h ${folder}/unwind.h)
list(FILTER headers EXCLUDE REGEX "^(amdgpu|arm|gpu|htm|la|lsx|nvptx|s390|spirv|vec|vel)")
foreach(header IN LISTS headers)
  file(SIZE ${folder}/${header} size)
  string(APPEND header_rows "BUILTIN_HEADER(\"${folder}\", \"${header}\", ${size})\n")
endforeach()
file(CONFIGURE OUTPUT builtin_headers.inc CONTENT "${header_rows}")
