// Under -fpass-plugin, our passes report through Clang's remarks, and LLVM's loop vectorizer leaves
// every loop to ours.

// CHECK-NOT: -Rpass=loop-vectorize

int keep_positive(int n, const int *restrict x, int *restrict out) {
  int kept = 0;
  // CHECK: remarks.c:[[@LINE+1]]:3: remark: vectorized: {{.*}}compress{{.*}}-Rpass=lanewise-loop
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      out[kept++] = x[i];
  return kept;
}

float total(int n, const float *x) {
  float sum = 0;
  // CHECK: remarks.c:[[@LINE+1]]:3: remark: loop not vectorized: {{.*}}Hint: {{.*}}lanewise-loop
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

float roots(int n, const float *restrict x, float *restrict out) {
  float sum = 0;
  // CHECK: remarks.c:[[@LINE+1]]:3: remark: partly vectorized: {{.*}}Hint: {{.*}}lanewise-loop
  for (int i = 0; i < n; i++)
    sum += out[i] = 1 / (x[i] + 1) / (x[i] + 2);
  return sum;
}

void quotients(int n, const double _Complex *x, double _Complex *restrict out) {
  // CHECK: remarks.c:[[@LINE+1]]:3: remark: loop not vectorized: {{.*}}CX_LIMITED_RANGE ON
  for (int i = 0; i < n; i++)
    out[i] /= x[i];
}

void limited_quotients(int n, const double _Complex *x, double _Complex *restrict out) {
#pragma STDC CX_LIMITED_RANGE ON
  // CHECK: remarks.c:[[@LINE+1]]:3: remark: vectorized: {{.*}}lanewise-loop
  for (int i = 0; i < n; i++)
    out[i] /= x[i];
}

void halves(const double *restrict x, double *restrict out) {
  // CHECK: remarks.c:[[@LINE+1]]:{{.*}} remark: 2 stores{{.*}}-Rpass=lanewise-slp
  out[0] = 1 / x[0];
  out[1] = 3 / x[1];
}

// CHECK-NOT: -Rpass=loop-vectorize
// CHECK-LABEL: keep_positive:
// CHECK: vperm
// CHECK-LABEL: halves:
// CHECK: vdivpd
