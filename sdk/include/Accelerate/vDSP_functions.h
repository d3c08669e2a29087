// Part of <Accelerate/vDSP.h>, for one precision.

// Element by element. To subtract and to divide, the right operand comes first.
void VDSP(vDSP_vadd)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vsub)(VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vmul)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vdiv)(VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vmax)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vmin)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vdist)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vneg)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vabs)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vsq)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vsadd)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* term, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vsmul)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vsdiv)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* divisor, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_svdiv)(const VDSP_REAL* dividend, VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vma)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_OUT(VDSP_REAL, out),
                    vDSP_Length n);
void VDSP(vDSP_vmsb)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n);
void VDSP(vDSP_vam)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_OUT(VDSP_REAL, out),
                    vDSP_Length n);
void VDSP(vDSP_vmma)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_IN(VDSP_REAL, d),
                     VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vmsa)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* term, VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n);
void VDSP(vDSP_vasm)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* factor, VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n);
void VDSP(vDSP_vsbsm)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* factor, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n);
void VDSP(vDSP_vintb)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* share, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n);
void VDSP(vDSP_vsma)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n);
void VDSP(vDSP_vsmsb)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n);
void VDSP(vDSP_vsmsa)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, const VDSP_REAL* term, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n);
void VDSP(vDSP_vsmsma)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* aFactor, VDSP_IN(VDSP_REAL, b), const VDSP_REAL* bFactor,
                       VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vclip)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* low, const VDSP_REAL* high, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n);
void VDSP(vDSP_vthr)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* low, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vthres)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* low, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vdbcon)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* reference, VDSP_OUT(VDSP_REAL, out), vDSP_Length n,
                       unsigned isAmplitude);
void VDSP(vDSP_vclr)(VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vfill)(const VDSP_REAL* value, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vramp)(const VDSP_REAL* start, const VDSP_REAL* step, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vgen)(const VDSP_REAL* first, const VDSP_REAL* last, VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_zvmags)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_zvabs)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_zvphas)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);

// Reductions. An index counts elements of memory, so it is a multiple of the stride.
void VDSP(vDSP_sve)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_svesq)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_svemg)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_meanv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_measqv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_meamgv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_rmsqv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_dotpr)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_distancesq)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_maxv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_minv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_maxmgv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_minmgv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n);
void VDSP(vDSP_maxvi)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length* index, vDSP_Length n);
void VDSP(vDSP_minvi)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length* index, vDSP_Length n);
void VDSP(vDSP_maxmgvi)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length* index, vDSP_Length n);
void VDSP(vDSP_normalize)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), VDSP_REAL* mean, VDSP_REAL* deviation,
                          vDSP_Length n);

// The rows and columns of a transposition are those of its result. `n` is the length of a filter.
void VDSP(vDSP_vrvrs)(VDSP_OUT(VDSP_REAL, out), vDSP_Length n);
void VDSP(vDSP_vsort)(VDSP_REAL* values, vDSP_Length n, int order);
void VDSP(vDSP_mtrans)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length rows, vDSP_Length columns);
void VDSP(vDSP_mmov)(const VDSP_REAL* from, VDSP_REAL* to, vDSP_Length columns, vDSP_Length rows,
                     vDSP_Length fromColumns, vDSP_Length toColumns);
void VDSP(vDSP_conv)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, filter), VDSP_OUT(VDSP_REAL, out), vDSP_Length count,
                     vDSP_Length n);

// The stride of interleaved complex numbers counts their parts.
void VDSP(vDSP_ctoz)(VDSP_IN(VDSP_COMPLEX, a), VDSP_IN(VDSP_SPLIT, out), vDSP_Length n);
void VDSP(vDSP_ztoc)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_COMPLEX, out), vDSP_Length n);
void VDSP(vDSP_zvmul)(VDSP_IN(VDSP_SPLIT, a), VDSP_IN(VDSP_SPLIT, b), VDSP_IN(VDSP_SPLIT, out), vDSP_Length n,
                      int conjugation);
void VDSP(vDSP_hann_window)(VDSP_REAL* out, vDSP_Length n, int flags);
void VDSP(vDSP_hamm_window)(VDSP_REAL* out, vDSP_Length n, int flags);
void VDSP(vDSP_blkman_window)(VDSP_REAL* out, vDSP_Length n, int flags);

// To and from integers. vfix truncates, and vfixr rounds.
#define VDSP_INTEGERS(X) X(8, char) X(u8, unsigned char) X(16, short) X(u16, unsigned short) X(32, int) X(u32, unsigned)
#define VDSP_DECLARE_CONVERSIONS(name, Integer)                                                                        \
  void VDSP(vDSP_vflt##name)(VDSP_IN(Integer, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n);                            \
  void VDSP(vDSP_vfix##name)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(Integer, out), vDSP_Length n);                            \
  void VDSP(vDSP_vfixr##name)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(Integer, out), vDSP_Length n);
VDSP_INTEGERS(VDSP_DECLARE_CONVERSIONS)

// Fourier transforms, which do not scale, but that a forward one of real values is doubled. Real values lie with the
// even ones in the real parts, and their spectrum has its last term in place of the first one's imaginary part.
VDSP(FFTSetup) VDSP(vDSP_create_fftsetup)(vDSP_Length log2n, FFTRadix radix);
void VDSP(vDSP_destroy_fftsetup)(VDSP(FFTSetup) setup);
void VDSP(vDSP_fft_zip)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), vDSP_Length log2n, FFTDirection direction);
void VDSP(vDSP_fft_zrip)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), vDSP_Length log2n, FFTDirection direction);
void VDSP(vDSP_fft_zop)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), VDSP_IN(VDSP_SPLIT, out), vDSP_Length log2n,
                        FFTDirection direction);
void VDSP(vDSP_fft_zrop)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), VDSP_IN(VDSP_SPLIT, out), vDSP_Length log2n,
                         FFTDirection direction);
void VDSP(vDSP_fft2d_zip)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), vDSP_Stride rowStride, vDSP_Length log2Columns,
                          vDSP_Length log2Rows, FFTDirection direction);
VDSP(vDSP_DFT_Setup)
VDSP(vDSP_DFT_zop_CreateSetup)(VDSP(vDSP_DFT_Setup) previous, vDSP_Length n, vDSP_DFT_Direction direction);
VDSP(vDSP_DFT_Setup)
VDSP(vDSP_DFT_zrop_CreateSetup)(VDSP(vDSP_DFT_Setup) previous, vDSP_Length n, vDSP_DFT_Direction direction);
void VDSP(vDSP_DFT_DestroySetup)(VDSP(vDSP_DFT_Setup) setup);
void VDSP(vDSP_DFT_Execute)(const struct VDSP(vDSP_DFT_SetupStruct) * setup, const VDSP_REAL* real,
                            const VDSP_REAL* imaginary, VDSP_REAL* outReal, VDSP_REAL* outImaginary);

// It is here, and not in the library, because the program is what links BLAS.
static inline void VDSP(vDSP_mmul)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out),
                                   vDSP_Length rows, vDSP_Length columns, vDSP_Length inner) {
  if (aStride == 1 && bStride == 1 && outStride == 1 && rows && columns && inner) {
    VDSP_GEMM(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, (int)columns, (int)inner, 1, a, (int)inner, b,
              (int)columns, 0, out, (int)columns);
    return;
  }
  for (vDSP_Stride i = 0, width = (vDSP_Stride)columns; i < (vDSP_Stride)rows * width; ++i)
    VDSP(vDSP_dotpr)(a + i / width * (vDSP_Stride)inner * aStride, aStride, b + i % width * bStride, width * bStride,
                     out + i * outStride, inner);
}
