# What a macOS build expects besides Metal. The target metalloid_sdk puts it together in the build tree's
# lib/metalloid/sdk, which is then installed whole, with whatever else was generated there.
set(sdk ${PROJECT_BINARY_DIR}/lib/metalloid/sdk)
install(DIRECTORY ${sdk} DESTINATION lib/metalloid USE_SOURCE_PERMISSIONS)

# Copies, since a wheel cannot hold links.
function(metalloid_stage original path)
  add_custom_command(OUTPUT ${sdk}/${path} COMMAND ${CMAKE_COMMAND} -E copy ${original} ${sdk}/${path}
    DEPENDS ${original} COMMENT "Copying ${path}" VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY staged ${sdk}/${path})
endfunction()

function(metalloid_stage_folder folder path)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER files EXCLUDE REGEX "__pycache__")
  foreach(file IN LISTS files)
    metalloid_stage(${folder}/${file} ${path}/${file})
  endforeach()
endfunction()

metalloid_stage_folder(${CMAKE_CURRENT_SOURCE_DIR}/include include)

get_directory_property(staged staged)
add_custom_target(metalloid_sdk ALL DEPENDS ${staged})
