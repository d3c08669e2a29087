metalloid_component(objc
  SOURCES class.cpp exception.cpp forwarding.cpp image.cpp locks.cpp lookup.cpp object.cpp plain_object.cpp program.cpp
    protocol.cpp selector.cpp synchronized.cpp
    classes/block.mm classes/object.mm classes/protocol.mm
    memory/associations.cpp memory/blocks.cpp memory/counting.cpp memory/pool.cpp memory/properties.cpp memory/weak.cpp
    reflection/classes.cpp reflection/methods.cpp reflection/protocols.cpp
    x86_64/messenger.S
  USES metalloid_support metalloid_sdk PRIVATELY metalloid_llvm)
