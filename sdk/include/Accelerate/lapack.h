// The types of LAPACK's two interfaces, and its common routines for real matrices.
#pragma once

#ifdef ACCELERATE_LAPACK_ILP64
typedef long __LAPACK_int;
#else
typedef int __LAPACK_int;
#endif
typedef __LAPACK_int __LAPACK_bool;
typedef int __CLPK_integer, __CLPK_logical;
typedef float __CLPK_real;
typedef double __CLPK_doublereal;
typedef struct {
  float r, i;
} __CLPK_complex;
typedef struct {
  double r, i;
} __CLPK_doublecomplex;

#ifdef __cplusplus
#ifdef ACCELERATE_NEW_LAPACK
#include <complex>
typedef std::complex<float> __LAPACK_float_complex;
typedef std::complex<double> __LAPACK_double_complex;
#endif
extern "C" {
#else
typedef float _Complex __LAPACK_float_complex;
typedef double _Complex __LAPACK_double_complex;
#endif

// OpenBLAS reads its integers through pointers to 32 bits, so it cannot serve the interface that has 64.
#ifndef ACCELERATE_LAPACK_ILP64
#define LAPACK_MATRIX(Real) Real*, const int*
#define LAPACK_WORK(Real) Real *work, const int *workSize

// clang-format off
#define LAPACK_DECLARE(p, Real)                                                                                        \
  void p##gesv_(const int* n, const int* sides, LAPACK_MATRIX(Real), int* pivots, LAPACK_MATRIX(Real), int* info);     \
  void p##getrf_(const int* m, const int* n, LAPACK_MATRIX(Real), int* pivots, int* info);                             \
  void p##getri_(const int* n, LAPACK_MATRIX(Real), const int* pivots, LAPACK_WORK(Real), int* info);                  \
  void p##getrs_(const char* transpose, const int* n, const int* sides, LAPACK_MATRIX(const Real), const int* pivots,  \
                 LAPACK_MATRIX(Real), int* info);                                                                      \
  void p##posv_(const char* triangle, const int* n, const int* sides, LAPACK_MATRIX(Real), LAPACK_MATRIX(Real),        \
                int* info);                                                                                            \
  void p##potrf_(const char* triangle, const int* n, LAPACK_MATRIX(Real), int* info);                                  \
  void p##potri_(const char* triangle, const int* n, LAPACK_MATRIX(Real), int* info);                                  \
  void p##potrs_(const char* triangle, const int* n, const int* sides, LAPACK_MATRIX(const Real), LAPACK_MATRIX(Real), \
                 int* info);                                                                                           \
  void p##geqrf_(const int* m, const int* n, LAPACK_MATRIX(Real), Real* tau, LAPACK_WORK(Real), int* info);            \
  void p##orgqr_(const int* m, const int* n, const int* k, LAPACK_MATRIX(Real), const Real* tau, LAPACK_WORK(Real),    \
                 int* info);                                                                                           \
  void p##gels_(const char* transpose, const int* m, const int* n, const int* sides, LAPACK_MATRIX(Real),              \
                LAPACK_MATRIX(Real), LAPACK_WORK(Real), int* info);                                                    \
  void p##syev_(const char* job, const char* triangle, const int* n, LAPACK_MATRIX(Real), Real* values,                \
                LAPACK_WORK(Real), int* info);                                                                         \
  void p##geev_(const char* leftJob, const char* rightJob, const int* n, LAPACK_MATRIX(Real), Real* real,              \
                Real* imaginary, LAPACK_MATRIX(Real), LAPACK_MATRIX(Real), LAPACK_WORK(Real), int* info);              \
  void p##gesvd_(const char* leftJob, const char* rightJob, const int* m, const int* n, LAPACK_MATRIX(Real),           \
                 Real* values, LAPACK_MATRIX(Real), LAPACK_MATRIX(Real), LAPACK_WORK(Real), int* info);                \
  void p##gesdd_(const char* job, const int* m, const int* n, LAPACK_MATRIX(Real), Real* values, LAPACK_MATRIX(Real),  \
                 LAPACK_MATRIX(Real), LAPACK_WORK(Real), int* integerWork, int* info);
// clang-format on

LAPACK_DECLARE(s, float)
LAPACK_DECLARE(d, double)
#endif

#ifdef __cplusplus
}
#endif
