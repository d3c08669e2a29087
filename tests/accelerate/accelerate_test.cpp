#define ACCELERATE_NEW_LAPACK
#include "rig.hpp"

#include <Accelerate/Accelerate.h>
#include <dlfcn.h>

#include <numbers>

namespace metalloid::test {
namespace {

using Floats = std::vector<float>;

const Floats a{1, -2, 3, -4}, b{2, 4, 6, 8};

template <class Call> Floats resultOf(Call call, size_t count) {
  Floats out(count);
  call(out.data());
  return out;
}

#define EXPECT_OUT(call, ...)                                                                                          \
  EXPECT_TRUE(close(resultOf([&](float* out) { call; }, Floats __VA_ARGS__.size()), __VA_ARGS__, 1e-6))

TEST(Blas, IsTheProgramsOwnAndNotTheLibrarys) {
  Dl_info ours, blas;
  ASSERT_TRUE(dladdr(dlsym(RTLD_DEFAULT, "vDSP_vadd"), &ours) && dladdr(dlsym(RTLD_DEFAULT, "cblas_sgemm"), &blas));
  EXPECT_NE(ours.dli_fbase, blas.dli_fbase);
}

TEST(Blas, MultipliesAndSolves) {
  EXPECT_OUT(cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 2, 2, 2, 0.5, a.data(), 2, b.data(), 2, 0, out, 2),
             {-3, -5, -5, -7});
  EXPECT_OUT(cblas_sgemv(CblasColMajor, CblasNoTrans, 2, 2, 1, a.data(), 2, b.data(), 2, 0, out, 1), {20, -28});
  EXPECT_OUT(cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, 2, 2, 1, a.data(), 2, 0, out, 2), {5, 0, 11, 25});
  EXPECT_EQ(cblas_sdot(4, a.data(), 1, b.data(), 1), -20);
  EXPECT_EQ(cblas_isamax(4, a.data(), 1), 3);
  __LAPACK_float_complex product;
  cblas_cdotc_sub(2, a.data(), 1, b.data(), 1, &product);
  EXPECT_EQ(product, std::complex<float>(-20, 56));

  std::vector<double> matrix{2, 1, 1, 3}, side{5, 10};
  __LAPACK_int n = 2, one = 1, pivots[2], info = -1;
  dgesv_(&n, &one, matrix.data(), &n, pivots, side.data(), &n, &info);
  EXPECT_TRUE(info == 0 && close(side, {1, 3}, 1e-12));
}

TEST(Dsp, WorksElementByElement) {
  const float two = 2, low = -1;
  EXPECT_OUT(vDSP_vadd(a.data(), 2, &b[3], -1, out, 2, 2), {9, 0, 9});
  EXPECT_OUT(vDSP_vsub(a.data(), 1, b.data(), 1, out, 1, 4), {1, 6, 3, 12});
  EXPECT_OUT(vDSP_vdiv(a.data(), 1, b.data(), 1, out, 1, 4), {2, -2, 2, -2});
  EXPECT_OUT(vDSP_vsma(a.data(), 1, &two, b.data(), 1, out, 1, 4), {4, 0, 12, 0});
  EXPECT_OUT(vDSP_vsmsa(a.data(), 1, &two, &low, out, 1, 4), {1, -5, 5, -9});
  EXPECT_OUT(vDSP_vclip(a.data(), 1, &low, &two, out, 1, 4), {1, -1, 2, -1});
  EXPECT_OUT(vDSP_vramp(&low, &two, out, 1, 3), {-1, 1, 3});
  EXPECT_OUT(vDSP_conv(b.data(), 1, &a[1], -1, out, 1, 3, 2), {0, -2, -4});
  EXPECT_OUT(vDSP_mtrans(a.data(), 1, out, 1, 2, 2), {1, 3, -2, -4});
  EXPECT_OUT(vDSP_mmul(a.data(), 1, b.data(), 1, out, 1, 2, 2, 2), {-10, -12, -18, -20});
  EXPECT_OUT(vDSP_mmul(a.data(), 2, b.data(), 1, out, 2, 1, 2, 2), {20, 0, 28});
  EXPECT_OUT(vDSP_hann_window(out, 4, vDSP_HANN_DENORM), {0, 0.5, 1, 0.5});
  EXPECT_OUT((std::copy(a.begin(), a.end(), out), vDSP_vsort(out, 4, -1)), {3, 1, -2, -4});
  const unsigned char bytes[] = {200, 7};
  EXPECT_OUT(vDSP_vfltu8(bytes, 1, out, 1, 2), {200, 7});
}

TEST(Dsp, Reduces) {
  EXPECT_OUT(vDSP_sve(a.data(), 1, out, 4), {-2});
  EXPECT_OUT(vDSP_measqv(a.data(), 1, out, 4), {7.5});
  EXPECT_OUT(vDSP_minv(b.data(), 1, out, 4), {2});
  EXPECT_OUT(vDSP_maxv(a.data(), 1, out, 0), {-INFINITY});
  EXPECT_OUT(vDSP_normalize(b.data(), 2, out, 1, out + 2, out + 3, 2), {-1, 1, 4, 2});
  vDSP_Length index = 0;
  EXPECT_OUT(vDSP_maxvi(a.data(), 2, out, &index, 2), {3});
  EXPECT_EQ(index, 2);
  const double terms[] = {1e10, 1};
  double square = 0;
  vDSP_dotprD(terms, 1, terms + 1, 0, &square, 2);
  EXPECT_EQ(square, 1e10 + 1);
}

TEST(Force, AppliesTheCLibrary) {
  const int two = 2;
  EXPECT_OUT(vvexpf(out, a.data(), &two), {std::exp(1.0F), std::exp(-2.0F)});
  EXPECT_OUT(vvpowf(out, a.data(), b.data(), &two), {2, 0.0625});
  EXPECT_OUT(vvdivf(out, a.data(), b.data(), &two), {0.5, -0.5});
  EXPECT_OUT(vvrecf(out, b.data(), &two), {0.5, 0.25});
}

// By the definition, with the real parts before the imaginary ones.
Floats fourierOf(const Floats& real, const Floats& imaginary, double sign) {
  const size_t n = real.size();
  Floats parts(2 * n);
  for (size_t k = 0; k < n; ++k) {
    std::complex<double> sum;
    for (size_t i = 0; i < n; ++i)
      sum += std::complex<double>(real[i], imaginary[i]) * std::polar(1.0, sign * 2 * std::numbers::pi * i * k / n);
    parts[k] = sum.real();
    parts[n + k] = sum.imag();
  }
  return parts;
}

TEST(Fourier, TransformsComplexValuesOfAnyLength) {
  for (const size_t n : {1, 2, 64, 60})
    for (const int direction : {vDSP_DFT_FORWARD, vDSP_DFT_INVERSE}) {
      const Floats real = randomValues<float>(n, -1, 1), imaginary = randomValues<float>(n, -1, 1, 2);
      vDSP_DFT_Setup setup = vDSP_DFT_zop_CreateSetup(nullptr, n, direction);
      Floats parts(2 * n);
      vDSP_DFT_Execute(setup, real.data(), imaginary.data(), parts.data(), &parts[n]);
      vDSP_DFT_DestroySetup(setup);
      EXPECT_TRUE(close(parts, fourierOf(real, imaginary, -direction), 1e-5)) << n;
    }
}

TEST(Fourier, PacksAndScalesRealValuesAsAppleDoes) {
  const Floats signal = randomValues<float>(32, -1, 1), whole = fourierOf(signal, Floats(32), -1);
  Floats parts(32), wanted(32), back(32);
  for (size_t k = 0; k < 16; ++k) wanted[k] = 2 * whole[k], wanted[16 + k] = 2 * whole[k ? 32 + k : 16];
  const DSPSplitComplex split{parts.data(), &parts[16]};
  FFTSetup setup = vDSP_create_fftsetup(7, kFFTRadix2);
  vDSP_ctoz(reinterpret_cast<const DSPComplex*>(signal.data()), 2, &split, 1, 16);
  vDSP_fft_zrip(setup, &split, 1, 5, kFFTDirection_Forward);
  EXPECT_TRUE(close(parts, wanted, 1e-5));

  vDSP_fft_zrip(setup, &split, 1, 5, kFFTDirection_Inverse);
  vDSP_ztoc(&split, 1, reinterpret_cast<DSPComplex*>(back.data()), 2, 16);
  for (float& value : back) value /= 2 * 32;
  EXPECT_TRUE(close(back, signal, 1e-5));

  parts = {1, 2, 3, 4, 0, 0, 0, 0};
  const DSPSplitComplex square{parts.data(), &parts[4]};
  vDSP_fft2d_zip(setup, &square, 1, 0, 1, 1, kFFTDirection_Forward);
  EXPECT_TRUE(close(parts, {10, -2, -4, 0, 0, 0, 0, 0}, 1e-6));

  testing::internal::CaptureStderr();
  vDSP_fft_zop(setup, &split, 1, &split, 1, 8, kFFTDirection_Forward);
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), {"the setup is for 128 elements, not 256"}));
  vDSP_destroy_fftsetup(setup);
}

} // namespace
} // namespace metalloid::test
