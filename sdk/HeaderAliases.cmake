# Programs also include metal-cpp's headers one by one. Each of those that has no namesake here brings in the whole.
function(metalloid_alias_headers framework prefix)
  foreach(name IN LISTS ARGN)
    set(path ${framework}/${prefix}${name}.hpp)
    if(NOT EXISTS ${PROJECT_SOURCE_DIR}/include/${path})
      set(alias ${PROJECT_BINARY_DIR}/aliases/${path})
      file(CONFIGURE OUTPUT ${alias} CONTENT "#include \"${framework}.hpp\"\n")
      install(FILES ${alias} DESTINATION include/${framework})
      metalloid_stage(${alias} metal-cpp/${path})
    endif()
  endforeach()
endfunction()

metalloid_alias_headers(Foundation NS Array AutoreleasePool Bundle Data Date Defines Dictionary Enumerator Lock
  Notification ObjCRuntime Private ProcessInfo Range Set)
metalloid_alias_headers(Metal MTL AccelerationStructure AccelerationStructureCommandEncoder AccelerationStructureTypes
  Allocation BinaryArchive BlitCommandEncoder BlitPass Buffer CaptureScope CommandQueue ComputeCommandEncoder ComputePass
  Counters Defines DepthStencil Drawable DynamicLibrary Fence FunctionConstantValues FunctionDescriptor FunctionHandle
  FunctionLog FunctionStitching GPUAddress HeaderBridge IOCommandBuffer IOCommandQueue IOCompressor IndirectCommandBuffer
  IndirectCommandEncoder IntersectionFunctionTable LinkedFunctions ParallelRenderCommandEncoder Pipeline
  Private RasterizationRate RenderCommandEncoder RenderPass RenderPipeline ResourceStateCommandEncoder ResourceStatePass
  ResourceViewPool StageInputOutputDescriptor TextureViewPool Version VertexDescriptor VisibleFunctionTable)
metalloid_alias_headers(QuartzCore CA Defines MetalDrawable Private)
metalloid_alias_headers(MetalPerformanceShaders MPS CoreTypes ImageTypes MatrixTypes)

# The Objective-C headers have the same names. Each of these two frameworks is one generated header.
foreach(framework Metal MetalPerformanceShaders)
  file(GLOB headers ${PROJECT_SOURCE_DIR}/include/${framework}/*.hpp ${PROJECT_BINARY_DIR}/aliases/${framework}/*.hpp)
  list(FILTER headers EXCLUDE REGEX "/${framework}\\.hpp$")
  foreach(header IN LISTS headers)
    cmake_path(GET header STEM name)
    file(CONFIGURE OUTPUT ${sdk}/include/${framework}/${name}.h CONTENT "#import <${framework}/${framework}.h>\n")
  endforeach()
endforeach()
