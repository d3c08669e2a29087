# metalloid_component(NAME SOURCES file... [USES target...] [PRIVATELY target...])
#
# Makes the current folder the static library metalloid_NAME. Its headers are reached as "NAME/file.hpp" through a
# link that only its users have on their include path, so an include against the flow does not compile.
function(metalloid_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATELY")
  set(view ${PROJECT_BINARY_DIR}/views/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)
  add_library(metalloid_${name} STATIC ${arg_SOURCES})
  target_include_directories(metalloid_${name} PUBLIC ${view})
  target_link_libraries(metalloid_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATELY})
endfunction()

# Gives TARGET LLVM's libraries, and its common IR headers precompiled.
function(metalloid_transforms_ir target)
  target_link_libraries(${target} PRIVATE metalloid_llvm)
  target_precompile_headers(${target} PRIVATE
    <llvm/ADT/STLExtras.h> <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
    <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
    <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h> <llvm/Transforms/Utils/BasicBlockUtils.h>
    <llvm/Transforms/Utils/Local.h> <fmt/format.h>)
endfunction()
