target_sources(metalloid PRIVATE locks.mm log.mm names.mm notifications.mm process_info.mm run_loop.mm task.mm
  thread.mm user_defaults.mm)
# It alone tells of the system's version.
set_source_files_properties(process_info.mm TARGET_DIRECTORY metalloid
  PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/views/darwin)
