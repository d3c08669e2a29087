metalloid_test(metal_objc
  SOURCES classes_test.mm code_test.mm commands_test.mm interplay_test.mm objc_rig.mm plain_program.m resources_test.mm
    textures_test.mm
  WITHOUT_ARC ownership_test.mm)

# A program of its own, since it defines names that the library has too.
add_executable(wrapping_program wrapping_program.cpp)
target_link_libraries(wrapping_program PRIVATE metalloid metalloid_sdk ${CMAKE_DL_LIBS})
add_test(NAME metal_objc.wrapping COMMAND wrapping_program)
set_tests_properties(metal_objc.wrapping PROPERTIES ENVIRONMENT METALLOID_DEVICE=cpu)
