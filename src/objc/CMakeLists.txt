metalloid_component(objc
  SOURCES call.cpp class.cpp encoding.cpp exception.cpp image.cpp locks.cpp lookup.cpp object.cpp plain_object.cpp
    program.cpp protocol.cpp selector.cpp synchronized.cpp trampolines.cpp
    classes/block.mm classes/forwarding.mm classes/invocation.mm classes/method_signature.mm classes/object.mm
    classes/protocol.mm classes/proxy.mm
    memory/associations.cpp memory/blocks.cpp memory/counting.cpp memory/pool.cpp memory/properties.cpp memory/weak.cpp
    reflection/classes.cpp reflection/ivars.cpp reflection/method_types.cpp reflection/methods.cpp
    reflection/properties.cpp reflection/protocols.cpp
    ${METALLOID_PROCESSOR}/call.cpp ${METALLOID_PROCESSOR}/messenger.S
  USES metalloid_support metalloid_sdk PRIVATELY metalloid_llvm)
add_subdirectory(dispatch)
