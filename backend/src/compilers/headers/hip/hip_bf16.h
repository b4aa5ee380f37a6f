// The "brain" 16-bit float for HIP.
#pragma once

#include <cutaway/native_format.h>

#define __ONE __hip_bfloat16
#define __PAIR __hip_bfloat162
#define __FORMAT __native_format<__bf16>
#define __NAMED(before, after) before##bfloat16##after
#include <cutaway/narrow.h>

__CUTAWAY_BOTH __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 x) { return {x, x}; }
