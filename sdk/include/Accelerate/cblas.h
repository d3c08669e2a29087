// The guard is the one that every cblas.h has. Sizes are ints even with ACCELERATE_LAPACK_ILP64, and longs convert.
#ifndef CBLAS_H
#define CBLAS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CBLAS_ORDER { CblasRowMajor = 101, CblasColMajor } CBLAS_ORDER;
typedef enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans, CblasConjTrans, AtlasConj } CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower } CBLAS_UPLO;
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit } CBLAS_DIAG;
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight } CBLAS_SIDE;
#define CBLAS_INDEX int

// A vector is its elements and their stride, and a matrix its elements and its leading dimension.
#define CBLAS_IN(Element) const Element*, int
#define CBLAS_OUT(Element) Element*, int
#define CBLAS_TRIANGLE CBLAS_ORDER, CBLAS_UPLO, CBLAS_TRANSPOSE, CBLAS_DIAG

// clang-format off
#define CBLAS_DECLARE_GENERAL(p, Element, Scalar)                                                                      \
  void cblas_##p##swap(int n, CBLAS_OUT(Element), CBLAS_OUT(Element));                                                 \
  void cblas_##p##copy(int n, CBLAS_IN(Element), CBLAS_OUT(Element));                                                  \
  void cblas_##p##scal(int n, Scalar alpha, CBLAS_OUT(Element));                                                       \
  void cblas_##p##axpy(int n, Scalar alpha, CBLAS_IN(Element), CBLAS_OUT(Element));                                    \
  void cblas_##p##axpby(int n, Scalar alpha, CBLAS_IN(Element), Scalar beta, CBLAS_OUT(Element));                      \
  CBLAS_INDEX cblas_i##p##amax(int n, CBLAS_IN(Element));                                                              \
  void cblas_##p##gemv(CBLAS_ORDER, CBLAS_TRANSPOSE, int m, int n, Scalar alpha, CBLAS_IN(Element), CBLAS_IN(Element), \
                       Scalar beta, CBLAS_OUT(Element));                                                               \
  void cblas_##p##gbmv(CBLAS_ORDER, CBLAS_TRANSPOSE, int m, int n, int below, int above, Scalar alpha,                 \
                       CBLAS_IN(Element), CBLAS_IN(Element), Scalar beta, CBLAS_OUT(Element));                         \
  void cblas_##p##trmv(CBLAS_TRIANGLE, int n, CBLAS_IN(Element), CBLAS_OUT(Element));                                  \
  void cblas_##p##trsv(CBLAS_TRIANGLE, int n, CBLAS_IN(Element), CBLAS_OUT(Element));                                  \
  void cblas_##p##tbmv(CBLAS_TRIANGLE, int n, int k, CBLAS_IN(Element), CBLAS_OUT(Element));                           \
  void cblas_##p##tbsv(CBLAS_TRIANGLE, int n, int k, CBLAS_IN(Element), CBLAS_OUT(Element));                           \
  void cblas_##p##tpmv(CBLAS_TRIANGLE, int n, const Element* packed, CBLAS_OUT(Element));                              \
  void cblas_##p##tpsv(CBLAS_TRIANGLE, int n, const Element* packed, CBLAS_OUT(Element));                              \
  void cblas_##p##gemm(CBLAS_ORDER, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, int m, int n, int k, Scalar alpha,               \
                       CBLAS_IN(Element), CBLAS_IN(Element), Scalar beta, CBLAS_OUT(Element));                         \
  void cblas_##p##trmm(CBLAS_ORDER, CBLAS_SIDE, CBLAS_UPLO, CBLAS_TRANSPOSE, CBLAS_DIAG, int m, int n, Scalar alpha,   \
                       CBLAS_IN(Element), CBLAS_OUT(Element));                                                         \
  void cblas_##p##trsm(CBLAS_ORDER, CBLAS_SIDE, CBLAS_UPLO, CBLAS_TRANSPOSE, CBLAS_DIAG, int m, int n, Scalar alpha,   \
                       CBLAS_IN(Element), CBLAS_OUT(Element));                                                         \
  CBLAS_DECLARE_MIRRORED_3(p##sy, Element, Scalar, Scalar)

// For symmetric matrices, and for Hermitian ones, some of whose factors are real.
#define CBLAS_DECLARE_MIRRORED_2(full, band, packed, Element, Scalar, Real)                                            \
  void cblas_##full##mv(CBLAS_ORDER, CBLAS_UPLO, int n, Scalar alpha, CBLAS_IN(Element), CBLAS_IN(Element),            \
                        Scalar beta, CBLAS_OUT(Element));                                                              \
  void cblas_##band##mv(CBLAS_ORDER, CBLAS_UPLO, int n, int k, Scalar alpha, CBLAS_IN(Element), CBLAS_IN(Element),     \
                        Scalar beta, CBLAS_OUT(Element));                                                              \
  void cblas_##packed##mv(CBLAS_ORDER, CBLAS_UPLO, int n, Scalar alpha, const Element*, CBLAS_IN(Element),             \
                          Scalar beta, CBLAS_OUT(Element));                                                            \
  void cblas_##full##r(CBLAS_ORDER, CBLAS_UPLO, int n, Real alpha, CBLAS_IN(Element), CBLAS_OUT(Element));             \
  void cblas_##packed##r(CBLAS_ORDER, CBLAS_UPLO, int n, Real alpha, CBLAS_IN(Element), Element*);                     \
  void cblas_##full##r2(CBLAS_ORDER, CBLAS_UPLO, int n, Scalar alpha, CBLAS_IN(Element), CBLAS_IN(Element),            \
                        CBLAS_OUT(Element));                                                                           \
  void cblas_##packed##r2(CBLAS_ORDER, CBLAS_UPLO, int n, Scalar alpha, CBLAS_IN(Element), CBLAS_IN(Element), Element*);

#define CBLAS_DECLARE_MIRRORED_3(full, Element, Scalar, Real)                                                          \
  void cblas_##full##mm(CBLAS_ORDER, CBLAS_SIDE, CBLAS_UPLO, int m, int n, Scalar alpha, CBLAS_IN(Element),            \
                        CBLAS_IN(Element), Scalar beta, CBLAS_OUT(Element));                                           \
  void cblas_##full##rk(CBLAS_ORDER, CBLAS_UPLO, CBLAS_TRANSPOSE, int n, int k, Real alpha, CBLAS_IN(Element),         \
                        Real beta, CBLAS_OUT(Element));                                                                \
  void cblas_##full##r2k(CBLAS_ORDER, CBLAS_UPLO, CBLAS_TRANSPOSE, int n, int k, Scalar alpha, CBLAS_IN(Element),      \
                         CBLAS_IN(Element), Real beta, CBLAS_OUT(Element));

#define CBLAS_DECLARE_RANK_ONE(name, Element, Scalar)                                                                  \
  void cblas_##name(CBLAS_ORDER, int m, int n, Scalar alpha, CBLAS_IN(Element), CBLAS_IN(Element), CBLAS_OUT(Element));

// `r` and `c` are the prefixes of the real and the complex routines. A complex factor is passed by its address.
#define CBLAS_DECLARE(r, c, Real)                                                                                      \
  CBLAS_DECLARE_GENERAL(r, Real, Real)                                                                                 \
  CBLAS_DECLARE_MIRRORED_2(r##sy, r##sb, r##sp, Real, Real, Real)                                                      \
  CBLAS_DECLARE_RANK_ONE(r##ger, Real, Real)                                                                           \
  Real cblas_##r##dot(int n, CBLAS_IN(Real), CBLAS_IN(Real));                                                          \
  Real cblas_##r##nrm2(int n, CBLAS_IN(Real));                                                                         \
  Real cblas_##r##asum(int n, CBLAS_IN(Real));                                                                         \
  void cblas_##r##rot(int n, CBLAS_OUT(Real), CBLAS_OUT(Real), Real cosine, Real sine);                                \
  void cblas_##r##rotg(Real* a, Real* b, Real* cosine, Real* sine);                                                    \
  void cblas_##r##rotm(int n, CBLAS_OUT(Real), CBLAS_OUT(Real), const Real* rotation);                                 \
  void cblas_##r##rotmg(Real* d1, Real* d2, Real* b1, Real b2, Real* rotation);                                        \
  CBLAS_DECLARE_GENERAL(c, void, const void*)                                                                          \
  CBLAS_DECLARE_MIRRORED_2(c##he, c##hb, c##hp, void, const void*, Real)                                               \
  CBLAS_DECLARE_MIRRORED_3(c##he, void, const void*, Real)                                                             \
  CBLAS_DECLARE_RANK_ONE(c##geru, void, const void*)                                                                   \
  CBLAS_DECLARE_RANK_ONE(c##gerc, void, const void*)                                                                   \
  void cblas_##c##dotu_sub(int n, CBLAS_IN(void), CBLAS_IN(void), void* result);                                       \
  void cblas_##c##dotc_sub(int n, CBLAS_IN(void), CBLAS_IN(void), void* result);                                       \
  void cblas_##c##r##scal(int n, Real alpha, CBLAS_OUT(void));                                                         \
  Real cblas_##r##c##nrm2(int n, CBLAS_IN(void));                                                                      \
  Real cblas_##r##c##asum(int n, CBLAS_IN(void));                                                                      \
  static inline void catlas_##r##set(int n, Real value, Real* x, int stride) {                                         \
    for (long i = 0; i < n; ++i) x[i * stride] = value;                                                                \
  }
// clang-format on

CBLAS_DECLARE(s, c, float)
CBLAS_DECLARE(d, z, double)
float cblas_sdsdot(int n, float alpha, CBLAS_IN(float), CBLAS_IN(float));
double cblas_dsdot(int n, CBLAS_IN(float), CBLAS_IN(float));

#define catlas_saxpby cblas_saxpby
#define catlas_daxpby cblas_daxpby
#define catlas_caxpby cblas_caxpby
#define catlas_zaxpby cblas_zaxpby

#ifdef __cplusplus
}
#endif
#endif
