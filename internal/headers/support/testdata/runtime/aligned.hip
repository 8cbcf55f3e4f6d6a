#include "aligned16.h"

__global__ void copy(double *to, const double *from) {
  *(kernport::aligned16<double4> *)to = *(const kernport::aligned16<double4> *)from;
}
