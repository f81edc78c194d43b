// Structures of floats are passed and returned by value.
// args: n=1100; a[3*n]; b[3*n]
// expect: vectorized

typedef struct {
  float x, y, z;
} Vector;

static Vector mix(Vector p, Vector q) { return (Vector){p.x + q.y, p.y + q.z, p.z + q.x}; }

void structs_by_value(int n, const float *restrict a, float *restrict b) {
  for (int i = 0; i < n; i++)
    ((Vector *)b)[i] = mix(((const Vector *)a)[i], ((Vector *)b)[i]);
}
