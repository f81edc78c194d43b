// Distances on a sphere, by the haversine formula.
// args: n=1100; lat0=0.9; lon0=0.2; lat[n]=rand(-1.5,1.5); lon[n]=rand(-3.,3.); km[n]
// fp: portable
// gets: znver4 x86-64-v3: vectorized, vector math
#include <math.h>
#include <stddef.h>

static double haversine(double angle) { return pow(sin(angle / 2), 2); }

void great_circles(size_t n, double lat0, double lon0, const double *lat, const double *lon,
                   double *restrict km) {
  for (size_t i = 0; i < n; i++) {
    double h = haversine(lat[i] - lat0) + cos(lat0) * cos(lat[i]) * haversine(lon[i] - lon0);
    km[i] = 12742 * asin(sqrt(h));
  }
}
