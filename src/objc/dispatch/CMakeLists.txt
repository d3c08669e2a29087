target_sources(metalloid_objc PRIVATE apply.mm block_object.mm data.mm group.mm object.mm once.mm queue.mm
  queue_properties.mm semaphore.mm source.mm submit.mm symbols.mm task_queue.cpp time.mm workers.mm)
