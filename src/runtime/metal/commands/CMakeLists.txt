target_sources(metalloid PRIVATE blit_encoder.cpp capture.cpp command_buffer.cpp command_queue.cpp compute_encoder.cpp
  counters.cpp diagnostics.cpp dispatcher.cpp early_work.cpp encoder.cpp event.cpp hazards.cpp indirect_commands.cpp
  log_state.cpp mipmaps.cpp pass_descriptors.cpp scheduler.cpp texture_blits.cpp validation.cpp)
