target_sources(metalloid PRIVATE autorelease_pool.mm collections.cpp dispatch.cpp error.cpp number.cpp object.cpp
  string.cpp task_queue.cpp url.cpp)
