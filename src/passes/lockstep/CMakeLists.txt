target_sources(metalloid_passes PRIVATE confine_accesses.cpp even_loops.cpp expand_simd.cpp flatten_choices.cpp linearize.cpp promote_variables.cpp settle_alignment.cpp simplify.cpp
  split_inductions.cpp unroll.cpp)
