// The parts of Accelerate that compute programs use. BLAS and LAPACK are OpenBLAS's, which -framework Accelerate links.
#pragma once

#include <Accelerate/cblas.h>
#include <Accelerate/lapack.h>
#include <Accelerate/vDSP.h>
#include <Accelerate/vForce.h>

// Programs count on getting these too.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
