// Enough of CUDA's runtime to compile ordinary programs without the SDK.
#pragma once

#ifndef __CUDACC__
#define __CUDACC__
#endif

// The SDK that these headers are tested against.
#define CUDART_VERSION 12040

#include <cutaway/language.h>

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#define __CUTAWAY_THREAD(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define __CUTAWAY_BLOCK(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define __CUTAWAY_THREADS(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define __CUTAWAY_BLOCKS(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
__CUTAWAY_INDEX(threadIdx, __CUTAWAY_THREAD);
__CUTAWAY_INDEX(blockIdx, __CUTAWAY_BLOCK);
__CUTAWAY_INDEX(blockDim, __CUTAWAY_THREADS);
__CUTAWAY_INDEX(gridDim, __CUTAWAY_BLOCKS);

__CUTAWAY_DEVICE int clock() { return __nvvm_read_ptx_sreg_clock(); }
__CUTAWAY_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__CUTAWAY_DEVICE void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" ::"r"(time)); }
__CUTAWAY_DEVICE void __trap() { asm volatile("trap;"); }
__CUTAWAY_DEVICE void __brkpt() { asm volatile("brkpt;"); }

#include <cutaway/ptx/maths.h>
#include <cutaway/ptx/memory.h>
#include <cutaway/ptx/threads.h>

#define __API(name) cuda##name
#define __CUTAWAY_PROPERTIES cudaDeviceProp
#include <cutaway/host.h>

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrClockRate = 13,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth,
  cudaDevAttrL2CacheSize,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
};
extern "C" cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int);
extern "C" cudaError_t cudaThreadSynchronize();
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

// What clang turns `<<<...>>>` into. It takes the older calls unless it finds a recent SDK.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
