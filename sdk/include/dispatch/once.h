#pragma once

#include <dispatch/object.h>

// Zero until its work starts.
typedef intptr_t dispatch_once_t;

DISPATCH_EXPORT void dispatch_once_f(dispatch_once_t* predicate, void* context, dispatch_function_t work);
#ifdef __BLOCKS__
DISPATCH_EXPORT void dispatch_once(dispatch_once_t* predicate, dispatch_block_t block);
#endif
