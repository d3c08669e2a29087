# Run by the install of the component "bundle", on Debian. It copies the libraries that another distribution may lack to
# lib/metalloid, and adds the licence of each.
cmake_policy(VERSION 3.25)
set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
find_program(patchelf patchelf HINTS ${tools} REQUIRED)

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${command} LIBRARIES ${library} ${openblas} RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libm|libgcc_s|libstdc\\+\\+|libz|libmetalloid)\\.so")
file(MAKE_DIRECTORY "${prefix}/lib/metalloid")
foreach(link IN LISTS needed openblas)
  cmake_path(GET link FILENAME name)
  file(REAL_PATH ${link} original)
  file(COPY_FILE ${original} "${prefix}/lib/metalloid/${name}")
  execute_process(COMMAND ${patchelf} --set-rpath $ORIGIN "${prefix}/lib/metalloid/${name}" COMMAND_ERROR_IS_FATAL ANY)

  # dpkg knows a file under /lib or /usr/lib, but not both.
  string(REGEX REPLACE "^/usr" "*" pattern ${original})
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  file(COPY_FILE /usr/share/doc/${package}/copyright "${prefix}/share/doc/metalloid/licenses/${package}.txt")
endforeach()

# Debian's notices refer to these.
foreach(name Apache-2.0 GPL-2 GPL-3 LGPL-2.1)
  file(COPY_FILE /usr/share/common-licenses/${name} "${prefix}/share/doc/metalloid/licenses/${name}.txt")
endforeach()
