// The values are worked out from the definitions of AMD's instructions.
#include <assert.h>

#include "amdgcn.h"

int main() {
  assert(__bitextract_u32(0x12345678, 8, 12) == 0x456);
  assert(__bitextract_u32(0x12345678, 40, 32) == 0);
  assert(__bitextract_u64(0x123456789abcdef0, 28, 36) == 0x123456789);
  assert(__bitinsert_u32(0x12345678, 0xfab, 36, 8) == 0x12345ab8);
  assert(__bitinsert_u64(0, 0xff, 60, 8) == 0xf000000000000000);
  assert(kernport::amdgcn::alignbit(0x12345678, 0x9abcdef0, 36) == 0x89abcdef);
  assert(kernport::amdgcn::alignbyte(0x12345678, 0x9abcdef0, 5) == 0x789abcde);
  assert(kernport::amdgcn::sdot4(0x01ff0280, 0x05040302, 1, false) == 1 + 5 - 4 + 6 - 256);
  assert(kernport::amdgcn::sdot4(0x7f, 0x7f, INT32_MAX, true) == INT32_MAX);
  assert(kernport::amdgcn::sdot4(0x80, 0x7f, INT32_MIN, true) == INT32_MIN);
  assert(kernport::amdgcn::sudot4(true, 0xff, false, 0xff, 0, false) == -255);
  assert(kernport::amdgcn::udot4(0xff, 2, UINT32_MAX, false) == 509);
  assert(kernport::amdgcn::udot4(0xff, 2, UINT32_MAX, true) == UINT32_MAX);
  float x = 0;
  kernport::amdgcn::nontemporal_store(3, &x);
  assert(kernport::amdgcn::nontemporal_load(&x) == 3);
}
