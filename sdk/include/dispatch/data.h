// Immutable bytes, which may lie in several regions.
#pragma once

#include <dispatch/object.h>

DISPATCH_DECL(dispatch_data);

DISPATCH_EXPORT dispatch_data_t metalloid_dispatch_data_empty(void);
#define dispatch_data_empty metalloid_dispatch_data_empty()

DISPATCH_EXPORT const dispatch_block_t metalloid_dispatch_data_free;
DISPATCH_EXPORT const dispatch_block_t metalloid_dispatch_data_munmap;
#define DISPATCH_DATA_DESTRUCTOR_FREE metalloid_dispatch_data_free
#define DISPATCH_DATA_DESTRUCTOR_MUNMAP metalloid_dispatch_data_munmap
#define DISPATCH_DATA_DESTRUCTOR_DEFAULT ((dispatch_block_t)0)

// The default destructor copies the bytes. With any other they stay in place, and `queue` runs a block once they are no
// longer used.
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t dispatch_data_create(const void* bytes, size_t size,
                                                                               dispatch_queue_t queue,
                                                                               dispatch_block_t destructor);
DISPATCH_EXPORT size_t dispatch_data_get_size(dispatch_data_t data);

// The same bytes in one region, which lasts as long as the result.
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t dispatch_data_create_map(dispatch_data_t data,
                                                                                   const void** bytes, size_t* size);
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t dispatch_data_create_concat(dispatch_data_t first,
                                                                                      dispatch_data_t second);
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t dispatch_data_create_subrange(dispatch_data_t data,
                                                                                        size_t offset, size_t length);
// The region that holds the byte at `location`, and where it begins.
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t dispatch_data_copy_region(dispatch_data_t data,
                                                                                    size_t location, size_t* offset);

#ifdef __BLOCKS__
typedef bool (^dispatch_data_applier_t)(dispatch_data_t region, size_t offset, const void* bytes, size_t size);
// Visits the regions in order. False if the applier stopped it.
DISPATCH_EXPORT bool dispatch_data_apply(dispatch_data_t data, dispatch_data_applier_t applier);
#endif
