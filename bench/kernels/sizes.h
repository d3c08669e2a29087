// Constants that the kernels share with the host and the OpenMP loops.
#define GROUP_SIZE 256
#define TILE 16
#define MANDELBROT_STEPS 256
#define HISTOGRAM_BINS 256
#define HISTOGRAM_VALUES_PER_THREAD 64
#define MATVEC_GROUP_SIZE 64
#define WEIGHTS_PER_WORD 8
#define WORDS_PER_SCALE 4
#define SOFTENING 0.01f
#define GEMM_TILE 128
#define HEAD_SIZE 64
#define QUERIES_PER_SIMDGROUP 16
