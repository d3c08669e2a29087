// The transforms for one precision.

struct VDSP(OpaqueFFTSetup) : Plan {
  using Plan::Plan;
};

struct VDSP(vDSP_DFT_SetupStruct) : FixedPlan {
  using FixedPlan::FixedPlan;
};

VDSP(FFTSetup) VDSP(vDSP_create_fftsetup)(vDSP_Length log2n, FFTRadix /*radix*/) {
  return shielded([&] { return new VDSP(OpaqueFFTSetup)(lengthOf(log2n)); });
}

void VDSP(vDSP_destroy_fftsetup)(VDSP(FFTSetup) setup) { delete setup; }

void VDSP(vDSP_fft_zop)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), VDSP_IN(VDSP_SPLIT, out), vDSP_Length log2n,
                        FFTDirection direction) {
  shielded([&] { required(setup).run(a, aStride, out, outStride, lengthOf(log2n), direction, false); });
}

void VDSP(vDSP_fft_zrop)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), VDSP_IN(VDSP_SPLIT, out), vDSP_Length log2n,
                         FFTDirection direction) {
  shielded([&] { required(setup).run(a, aStride, out, outStride, lengthOf(log2n), direction, true); });
}

void VDSP(vDSP_fft_zip)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), vDSP_Length log2n, FFTDirection direction) {
  VDSP(vDSP_fft_zop)(setup, a, aStride, a, aStride, log2n, direction);
}

void VDSP(vDSP_fft_zrip)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), vDSP_Length log2n, FFTDirection direction) {
  VDSP(vDSP_fft_zrop)(setup, a, aStride, a, aStride, log2n, direction);
}

void VDSP(vDSP_fft2d_zip)(VDSP(FFTSetup) setup, VDSP_IN(VDSP_SPLIT, a), vDSP_Stride rowStride, vDSP_Length log2Columns,
                          vDSP_Length log2Rows, FFTDirection direction) {
  const auto transformLines = [&](vDSP_Stride count, vDSP_Stride between, vDSP_Stride length, vDSP_Stride along) {
    for (vDSP_Stride i = 0; i < count; ++i) {
      const VDSP_SPLIT line{a->realp + i * between, a->imagp + i * between};
      required(setup).run(&line, along, &line, along, length, direction, false);
    }
  };
  shielded([&] {
    const vDSP_Stride columns = lengthOf(log2Columns), rows = lengthOf(log2Rows);
    if (rowStride == 0) rowStride = columns * aStride;
    transformLines(rows, rowStride, columns, aStride);
    transformLines(columns, aStride, rows, rowStride);
  });
}

VDSP(vDSP_DFT_Setup)
VDSP(vDSP_DFT_zop_CreateSetup)(VDSP(vDSP_DFT_Setup) /*previous*/, vDSP_Length n, vDSP_DFT_Direction direction) {
  return shielded([&] { return new VDSP(vDSP_DFT_SetupStruct)(n, direction, false); });
}

VDSP(vDSP_DFT_Setup)
VDSP(vDSP_DFT_zrop_CreateSetup)(VDSP(vDSP_DFT_Setup) /*previous*/, vDSP_Length n, vDSP_DFT_Direction direction) {
  return shielded([&] { return new VDSP(vDSP_DFT_SetupStruct)(n, direction, true); });
}

void VDSP(vDSP_DFT_DestroySetup)(VDSP(vDSP_DFT_Setup) setup) { delete setup; }

void VDSP(vDSP_DFT_Execute)(const VDSP(vDSP_DFT_SetupStruct) * setup, const VDSP_REAL* real, const VDSP_REAL* imaginary,
                            VDSP_REAL* outReal, VDSP_REAL* outImaginary) {
  const VDSP_SPLIT in{const_cast<VDSP_REAL*>(real), const_cast<VDSP_REAL*>(imaginary)}, out{outReal, outImaginary};
  shielded([&] {
    const FixedPlan& plan = required(setup);
    plan.run(&in, 1, &out, 1, plan.length, plan.direction, plan.isReal);
  });
}
