// Each row mirrors its borders.
// args: n=40; image[n*n]; out[n*n]
// expect: split range

void mirrored_rows(int n, const float *restrict image, float *restrict out) {
  if (n < 2)
    return;
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++) {
      int left = c > 0 ? c - 1 : 1, right = c == n - 1 ? n - 2 : c + 1;
      out[r * n + c] = image[r * n + right] - image[r * n + left];
    }
}
