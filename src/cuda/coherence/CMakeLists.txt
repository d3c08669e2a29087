# A component of its own, so that it cannot come to depend on the driver.
metalloid_component(coherence SOURCES at_exit.cpp file_views.cpp host_pages.cpp mapping_traits.cpp merge.cpp mirror.cpp pagemap.cpp
  userfault.cpp USES metalloid_support)
