// Plain kernels with no barrier, of many kinds.
#include "functions.h"
#include "images.h"
#include "integers.h"
#include "records.h"
#include "rows.h"
#include "sparse.h"
