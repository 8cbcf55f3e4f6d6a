// The rarer integer intrinsics of both vendors.
#ifndef KERNPORT_CLCPP_INTRINSICS_H
#define KERNPORT_CLCPP_INTRINSICS_H

#include "type_traits.h"
// The rest need that.
#include "shared/begin.h"
#include "support/amdgcn.h"
#include "shared/end.h"
// kernport's HIP output brings its own copy.
#ifndef KERNPORT_HIP
#include "shared/begin.h"
#include "support/intrinsics.h"
#include "shared/end.h"
#endif

#define __builtin_amdgcn_alignbit ::kernport::amdgcn::alignbit
#define __builtin_amdgcn_alignbyte ::kernport::amdgcn::alignbyte
#define __builtin_amdgcn_sdot4 ::kernport::amdgcn::sdot4
#define __builtin_amdgcn_sudot4 ::kernport::amdgcn::sudot4
#define __builtin_amdgcn_udot4 ::kernport::amdgcn::udot4

#endif
