target_sources(metalloid PRIVATE locks.mm log.mm names.mm notifications.mm process_info.mm run_loop.mm task.mm
  thread.mm user_defaults.mm)
