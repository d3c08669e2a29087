// vDSP for one precision.

void VDSP(vDSP_vadd)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) + AT(b);
}
void VDSP(vDSP_vsub)(VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) - AT(b);
}
void VDSP(vDSP_vmul)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * AT(b);
}
void VDSP(vDSP_vdiv)(VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) / AT(b);
}
void VDSP(vDSP_vmax)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::max(AT(a), AT(b));
}
void VDSP(vDSP_vmin)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::min(AT(a), AT(b));
}
void VDSP(vDSP_vdist)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::sqrt(AT(a) * AT(a) + AT(b) * AT(b));
}
void VDSP(vDSP_vneg)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) { FOR_EACH AT(out) = -AT(a); }
void VDSP(vDSP_vabs)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::abs(AT(a));
}
void VDSP(vDSP_vsq)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * AT(a);
}
void VDSP(vDSP_vsadd)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* term, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) + *term;
}
void VDSP(vDSP_vsmul)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * *factor;
}
void VDSP(vDSP_vsdiv)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* divisor, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) / *divisor;
}
void VDSP(vDSP_svdiv)(const VDSP_REAL* dividend, VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = *dividend / AT(a);
}
void VDSP(vDSP_vma)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_OUT(VDSP_REAL, out),
                    vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * AT(b) + AT(c);
}
void VDSP(vDSP_vmsb)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * AT(b) - AT(c);
}
void VDSP(vDSP_vam)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_OUT(VDSP_REAL, out),
                    vDSP_Length n) {
  FOR_EACH AT(out) = (AT(a) + AT(b)) * AT(c);
}
void VDSP(vDSP_vmma)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_IN(VDSP_REAL, c), VDSP_IN(VDSP_REAL, d),
                     VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * AT(b) + AT(c) * AT(d);
}
void VDSP(vDSP_vmsa)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* term, VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * AT(b) + *term;
}
void VDSP(vDSP_vasm)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* factor, VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n) {
  FOR_EACH AT(out) = (AT(a) + AT(b)) * *factor;
}
void VDSP(vDSP_vsbsm)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* factor, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n) {
  FOR_EACH AT(out) = (AT(a) - AT(b)) * *factor;
}
void VDSP(vDSP_vintb)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), const VDSP_REAL* share, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) + *share * (AT(b) - AT(a));
}
void VDSP(vDSP_vsma)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out),
                     vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * *factor + AT(b);
}
void VDSP(vDSP_vsmsb)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, VDSP_IN(VDSP_REAL, b), VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * *factor - AT(b);
}
void VDSP(vDSP_vsmsa)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* factor, const VDSP_REAL* term, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * *factor + *term;
}
void VDSP(vDSP_vsmsma)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* aFactor, VDSP_IN(VDSP_REAL, b), const VDSP_REAL* bFactor,
                       VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) * *aFactor + AT(b) * *bFactor;
}
void VDSP(vDSP_vclip)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* low, const VDSP_REAL* high, VDSP_OUT(VDSP_REAL, out),
                      vDSP_Length n) {
  FOR_EACH AT(out) = std::min(std::max(AT(a), *low), *high);
}
void VDSP(vDSP_vthr)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* low, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) >= *low ? AT(a) : *low;
}
void VDSP(vDSP_vthres)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* low, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = AT(a) >= *low ? AT(a) : 0;
}
void VDSP(vDSP_vdbcon)(VDSP_IN(VDSP_REAL, a), const VDSP_REAL* reference, VDSP_OUT(VDSP_REAL, out), vDSP_Length n,
                       unsigned isAmplitude) {
  FOR_EACH AT(out) = (isAmplitude ? 20 : 10) * std::log10(AT(a) / *reference);
}
void VDSP(vDSP_vclr)(VDSP_OUT(VDSP_REAL, out), vDSP_Length n) { FOR_EACH AT(out) = 0; }
void VDSP(vDSP_vfill)(const VDSP_REAL* value, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) { FOR_EACH AT(out) = *value; }
void VDSP(vDSP_vramp)(const VDSP_REAL* start, const VDSP_REAL* step, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = *start + i * *step;
}
void VDSP(vDSP_vgen)(const VDSP_REAL* first, const VDSP_REAL* last, VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = i ? *first + (*last - *first) * i / (n - 1) : *first;
}
void VDSP(vDSP_zvmags)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::norm(load(a, i * aStride));
}
void VDSP(vDSP_zvabs)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::abs(load(a, i * aStride));
}
void VDSP(vDSP_zvphas)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  FOR_EACH AT(out) = std::arg(load(a, i * aStride));
}

void VDSP(vDSP_sve)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) { *result = SUM(AT(a)); }
void VDSP(vDSP_svesq)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) { *result = SUM(AT(a) * AT(a)); }
void VDSP(vDSP_svemg)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) { *result = SUM(std::abs(AT(a))); }
void VDSP(vDSP_meanv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) { *result = SUM(AT(a)) / n; }
void VDSP(vDSP_measqv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) { *result = SUM(AT(a) * AT(a)) / n; }
void VDSP(vDSP_meamgv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) { *result = SUM(std::abs(AT(a))) / n; }
void VDSP(vDSP_rmsqv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) {
  *result = std::sqrt(SUM(AT(a) * AT(a)) / n);
}
void VDSP(vDSP_dotpr)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_REAL* result, vDSP_Length n) {
  *result = SUM(AT(a) * AT(b));
}
void VDSP(vDSP_distancesq)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, b), VDSP_REAL* result, vDSP_Length n) {
  *result = SUM((AT(a) - AT(b)) * (AT(a) - AT(b)));
}
void VDSP(vDSP_maxv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) {
  *result = LARGEST(AT(a), -INFINITY).value;
}
void VDSP(vDSP_minv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) {
  *result = -LARGEST(-AT(a), -INFINITY).value;
}
void VDSP(vDSP_maxmgv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) {
  *result = LARGEST(std::abs(AT(a)), 0).value;
}
void VDSP(vDSP_minmgv)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length n) {
  *result = -LARGEST(-std::abs(AT(a)), -INFINITY).value;
}

void VDSP(vDSP_maxvi)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length* index, vDSP_Length n) {
  const auto found = LARGEST(AT(a), -INFINITY);
  *result = found.value;
  *index = found.place * aStride;
}

void VDSP(vDSP_minvi)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length* index, vDSP_Length n) {
  const auto found = LARGEST(-AT(a), -INFINITY);
  *result = -found.value;
  *index = found.place * aStride;
}

void VDSP(vDSP_maxmgvi)(VDSP_IN(VDSP_REAL, a), VDSP_REAL* result, vDSP_Length* index, vDSP_Length n) {
  const auto found = LARGEST(std::abs(AT(a)), 0);
  *result = found.value;
  *index = found.place * aStride;
}

void VDSP(vDSP_normalize)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), VDSP_REAL* mean, VDSP_REAL* deviation,
                          vDSP_Length n) {
  const double middle = SUM(AT(a)) / n, spread = std::sqrt(SUM((AT(a) - middle) * (AT(a) - middle)) / n);
  *mean = middle;
  *deviation = spread;
  if (out) FOR_EACH AT(out) = (AT(a) - middle) / spread;
}

void VDSP(vDSP_vrvrs)(VDSP_OUT(VDSP_REAL, out), vDSP_Length n) {
  for (vDSP_Stride i = 0, j = n - 1; i < j; ++i, --j) std::swap(AT(out), out[j * outStride]);
}

void VDSP(vDSP_vsort)(VDSP_REAL* values, vDSP_Length n, int order) {
  std::sort(values, values + n,
            [=](VDSP_REAL x, VDSP_REAL y) { return std::strong_order(order < 0 ? y : x, order < 0 ? x : y) < 0; });
}

void VDSP(vDSP_mtrans)(VDSP_IN(VDSP_REAL, a), VDSP_OUT(VDSP_REAL, out), vDSP_Length rows, vDSP_Length columns) {
  for (vDSP_Length row = 0; row < rows; ++row)
    for (vDSP_Length column = 0; column < columns; ++column)
      out[(row * columns + column) * outStride] = a[(column * rows + row) * aStride];
}

void VDSP(vDSP_mmov)(const VDSP_REAL* from, VDSP_REAL* to, vDSP_Length columns, vDSP_Length rows,
                     vDSP_Length fromColumns, vDSP_Length toColumns) {
  for (vDSP_Length row = 0; row < rows; ++row) std::copy_n(from + row * fromColumns, columns, to + row * toColumns);
}

void VDSP(vDSP_conv)(VDSP_IN(VDSP_REAL, a), VDSP_IN(VDSP_REAL, filter), VDSP_OUT(VDSP_REAL, out), vDSP_Length count,
                     vDSP_Length n) {
  for (vDSP_Length place = 0; place < count; ++place)
    out[place * outStride] = SUM(a[(place + i) * aStride] * AT(filter));
}

void VDSP(vDSP_ctoz)(VDSP_IN(VDSP_COMPLEX, a), VDSP_IN(VDSP_SPLIT, out), vDSP_Length n) {
  FOR_EACH store(out, i * outStride, {a[i * aStride / 2].real, a[i * aStride / 2].imag});
}

void VDSP(vDSP_ztoc)(VDSP_IN(VDSP_SPLIT, a), VDSP_OUT(VDSP_COMPLEX, out), vDSP_Length n) {
  FOR_EACH out[i * outStride / 2] = {a->realp[i * aStride], a->imagp[i * aStride]};
}

void VDSP(vDSP_zvmul)(VDSP_IN(VDSP_SPLIT, a), VDSP_IN(VDSP_SPLIT, b), VDSP_IN(VDSP_SPLIT, out), vDSP_Length n,
                      int conjugation) {
  FOR_EACH {
    const auto first = load(a, i * aStride);
    store(out, i * outStride, (conjugation < 0 ? std::conj(first) : first) * load(b, i * bStride));
  }
}

void VDSP(vDSP_hann_window)(VDSP_REAL* out, vDSP_Length n, int flags) {
  const double scale = flags & vDSP_HANN_NORM ? 0.8165 : 0.5;
  window(out, n, flags, scale, scale, 0);
}

void VDSP(vDSP_hamm_window)(VDSP_REAL* out, vDSP_Length n, int flags) { window(out, n, flags, 0.54, 0.46, 0); }

void VDSP(vDSP_blkman_window)(VDSP_REAL* out, vDSP_Length n, int flags) { window(out, n, flags, 0.42, 0.5, 0.08); }

VDSP_INTEGERS(DEFINE_CONVERSIONS)
