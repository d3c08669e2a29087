// The functions' symbols begin with metalloid_, so that a program reaches them even if a real libdispatch is in the
// process.
#pragma once

// clang-format off
#define METALLOID_DISPATCH_FUNCTIONS(X)                                                                                \
  X(retain) X(release) X(get_context) X(set_context) X(set_finalizer_f) X(activate) X(suspend) X(resume)               \
  X(set_target_queue) X(time) X(walltime) X(once) X(once_f) X(benchmark)                                               \
  X(get_main_queue) X(get_global_queue) X(get_current_queue) X(main) X(queue_create) X(queue_create_with_target)       \
  X(queue_attr_make_initially_inactive) X(queue_attr_make_with_autorelease_frequency)                                  \
  X(queue_attr_make_with_qos_class) X(queue_get_label) X(queue_get_qos_class) X(queue_set_specific)                    \
  X(queue_get_specific) X(get_specific) X(assert_queue) X(assert_queue_barrier) X(assert_queue_not)                    \
  X(async) X(async_f) X(sync) X(sync_f) X(async_and_wait) X(async_and_wait_f) X(after) X(after_f) X(apply) X(apply_f)  \
  X(barrier_async) X(barrier_async_f) X(barrier_sync) X(barrier_sync_f) X(barrier_async_and_wait)                      \
  X(barrier_async_and_wait_f)                                                                                          \
  X(block_create) X(block_create_with_qos_class) X(block_perform) X(block_wait) X(block_notify) X(block_cancel)        \
  X(block_testcancel)                                                                                                  \
  X(group_create) X(group_enter) X(group_leave) X(group_wait) X(group_async) X(group_async_f) X(group_notify)          \
  X(group_notify_f) X(semaphore_create) X(semaphore_wait) X(semaphore_signal)                                          \
  X(data_create) X(data_get_size) X(data_create_map) X(data_create_concat) X(data_create_subrange) X(data_copy_region) \
  X(data_apply)                                                                                                        \
  X(source_create) X(source_set_timer) X(source_merge_data) X(source_get_data) X(source_get_handle) X(source_get_mask) \
  X(source_cancel) X(source_testcancel) X(source_set_event_handler) X(source_set_event_handler_f)                      \
  X(source_set_cancel_handler) X(source_set_cancel_handler_f) X(source_set_registration_handler)                       \
  X(source_set_registration_handler_f)
// clang-format on

#define METALLOID_DISPATCH_PRAGMA(text) _Pragma(#text)
#define METALLOID_DISPATCH_RENAME(name)                                                                                \
  METALLOID_DISPATCH_PRAGMA(redefine_extname dispatch_##name metalloid_dispatch_##name)
METALLOID_DISPATCH_FUNCTIONS(METALLOID_DISPATCH_RENAME)
