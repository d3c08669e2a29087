#include "dialect.h"
#include "sizes.h"

#include "common.h"
