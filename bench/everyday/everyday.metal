#include "../kernels/dialect.h"

#include "kernels.h"
