// Enough of CUDA's runtime to compile kernels and their launches without the SDK.
#pragma once

#include <cutaway_gpu.h>

#define __CUTAWAY_THREAD(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define __CUTAWAY_BLOCK(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define __CUTAWAY_THREADS(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define __CUTAWAY_BLOCKS(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
__CUTAWAY_INDEX(threadIdx, __CUTAWAY_THREAD);
__CUTAWAY_INDEX(blockIdx, __CUTAWAY_BLOCK);
__CUTAWAY_INDEX(blockDim, __CUTAWAY_THREADS);
__CUTAWAY_INDEX(gridDim, __CUTAWAY_BLOCKS);

typedef enum cudaError { cudaSuccess } cudaError_t;
typedef struct CUstream_st *cudaStream_t;

// What clang turns `<<<...>>>` into. It takes the older calls unless it finds a recent SDK.
extern "C" {
cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t);
}
