# Writes asset_table.cpp, which holds each file as a string.
find_path(LANEWISE_CODEMIRROR lib/codemirror.js REQUIRED PATHS /usr/share/javascript/codemirror
  DOC "The folder of CodeMirror 5")
file(GLOB assets CONFIGURE_DEPENDS pages/* ${PROJECT_SOURCE_DIR}/examples/*.c
  ${PROJECT_SOURCE_DIR}/examples/*.cc)
foreach(part lib/codemirror.js lib/codemirror.css mode/clike/clike.js addon/edit/matchbrackets.js)
  list(APPEND assets ${LANEWISE_CODEMIRROR}/${part})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})

set(type_of.c "text/plain; charset=utf-8")
set(type_of.cc "text/plain; charset=utf-8")
set(type_of.css "text/css; charset=utf-8")
set(type_of.html "text/html; charset=utf-8")
set(type_of.js "text/javascript; charset=utf-8")
set(type_of.json "application/json")
set(type_of.svg "image/svg+xml")

foreach(asset IN LISTS assets)
  cmake_path(GET asset FILENAME name)
  cmake_path(GET asset EXTENSION LAST_ONLY extension)
  file(READ ${asset} text)
  string(APPEND asset_rows "{\"${name}\", \"${type_of${extension}}\", R\"asset(${text})asset\"sv},\n")
endforeach()
configure_file(asset_table.cpp.in asset_table.cpp @ONLY)
