foreach(metalloid_file IN LISTS METALLOID_NEXT_PROJECT_INCLUDE_BEFORE)
  include("${metalloid_file}")
endforeach()
metalloid_admit_linux()
