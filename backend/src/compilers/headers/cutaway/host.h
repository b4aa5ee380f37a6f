// The runtime's calls on the host, which differ between CUDA and HIP only in their prefix.
// `__API(Malloc)` is `cudaMalloc` or `hipMalloc`. They are declared, so that programs compile.
#pragma once

// Programs count on the runtime's header for these. They come after the device's functions of the
// same names, so that the library's `constexpr` ones stay on the host.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
extern "C" float rsqrtf(float) throw();
extern "C" double rsqrt(double) throw();

typedef enum __API(Error) {
  __API(Success),
  __API(ErrorInvalidValue),
  __API(ErrorMemoryAllocation),
  __API(ErrorInitializationError),
  __API(ErrorInvalidConfiguration) = 9,
  __API(ErrorInvalidDevicePointer) = 17,
  __API(ErrorInsufficientDriver) = 35,
  __API(ErrorInvalidDeviceFunction) = 98,
  __API(ErrorNoDevice) = 100,
  __API(ErrorInvalidDevice),
  __API(ErrorNotReady) = 600,
  __API(ErrorIllegalAddress) = 700,
  __API(ErrorLaunchOutOfResources),
  __API(ErrorLaunchFailure) = 719,
  __API(ErrorNotSupported) = 801,
  __API(ErrorUnknown) = 999,
} __API(Error_t);

enum __API(MemcpyKind) {
  __API(MemcpyHostToHost),
  __API(MemcpyHostToDevice),
  __API(MemcpyDeviceToHost),
  __API(MemcpyDeviceToDevice),
  __API(MemcpyDefault),
};

enum { __API(HostAllocDefault), __API(HostAllocPortable), __API(HostAllocMapped) };
enum { __API(StreamDefault), __API(StreamNonBlocking) };
enum { __API(EventDefault), __API(EventBlockingSync), __API(EventDisableTiming) };
enum { __API(CpuDeviceId) = -1 };
enum { __API(HostRegisterDefault), __API(HostRegisterPortable), __API(HostRegisterMapped) };
enum { __API(MemAttachGlobal) = 1, __API(MemAttachHost) };

enum __API(FuncCache) {
  __API(FuncCachePreferNone),
  __API(FuncCachePreferShared),
  __API(FuncCachePreferL1),
  __API(FuncCachePreferEqual),
};

enum __API(Limit) {
  __API(LimitStackSize),
  __API(LimitPrintfFifoSize),
  __API(LimitMallocHeapSize),
};

enum __API(MemoryAdvise) {
  __API(MemAdviseSetReadMostly) = 1,
  __API(MemAdviseUnsetReadMostly),
  __API(MemAdviseSetPreferredLocation),
  __API(MemAdviseUnsetPreferredLocation),
  __API(MemAdviseSetAccessedBy),
  __API(MemAdviseUnsetAccessedBy),
};

enum __API(FuncAttribute) {
  __API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __API(FuncAttributePreferredSharedMemoryCarveout),
};

typedef struct __stream *__API(Stream_t);
typedef struct __event *__API(Event_t);

struct __CUTAWAY_PROPERTIES {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerMultiprocessor, totalConstMem;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, clockRate;
  int memoryClockRate, memoryBusWidth, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
  size_t memPitch, textureAlignment, sharedMemPerBlockOptin;
  int regsPerMultiprocessor, maxBlocksPerMultiProcessor, asyncEngineCount, computeMode;
  int concurrentKernels, deviceOverlap, kernelExecTimeoutEnabled, integrated, ECCEnabled;
  int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess;
  int cooperativeLaunch, pciBusID, pciDeviceID, pciDomainID;
#ifdef __HIP__
  char gcnArchName[256];
#endif
};

struct __API(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion;
};

#define __CALL(name) extern "C" __API(Error_t) __API(name)
#define __KIND __API(MemcpyKind)
#define __STREAM __API(Stream_t)
#define __EVENT __API(Event_t)

extern "C" const char *__API(GetErrorString)(__API(Error_t));
extern "C" const char *__API(GetErrorName)(__API(Error_t));
__CALL(GetLastError)();
__CALL(PeekAtLastError)();

__CALL(GetDeviceCount)(int *);
__CALL(GetDevice)(int *);
__CALL(SetDevice)(int);
__CALL(GetDeviceProperties)(__CUTAWAY_PROPERTIES *, int);
__CALL(DeviceSynchronize)();
__CALL(DeviceReset)();
__CALL(DeviceSetCacheConfig)(__API(FuncCache));
__CALL(DeviceGetLimit)(size_t *, __API(Limit));
__CALL(DeviceSetLimit)(__API(Limit), size_t);
__CALL(DeviceCanAccessPeer)(int *, int, int);
__CALL(DeviceEnablePeerAccess)(int, unsigned);
__CALL(ProfilerStart)();
__CALL(ProfilerStop)();
__CALL(DriverGetVersion)(int *);
__CALL(RuntimeGetVersion)(int *);

__CALL(Malloc)(void **, size_t);
__CALL(MallocManaged)(void **, size_t, unsigned = 1);
__CALL(MallocHost)(void **, size_t);
__CALL(HostAlloc)(void **, size_t, unsigned);
__CALL(MallocPitch)(void **, size_t *, size_t, size_t);
__CALL(Free)(void *);
__CALL(FreeHost)(void *);
__CALL(MallocAsync)(void **, size_t, __STREAM);
__CALL(FreeAsync)(void *, __STREAM);
__CALL(HostGetDevicePointer)(void **, void *, unsigned);
__CALL(MemGetInfo)(size_t *, size_t *);
__CALL(HostRegister)(void *, size_t, unsigned);
__CALL(HostUnregister)(void *);
__CALL(MemAdvise)(const void *, size_t, __API(MemoryAdvise), int);
__CALL(GetSymbolAddress)(void **, const void *);

__CALL(Memcpy)(void *, const void *, size_t, __KIND);
__CALL(MemcpyAsync)(void *, const void *, size_t, __KIND, __STREAM = 0);
__CALL(Memcpy2D)(void *, size_t, const void *, size_t, size_t, size_t, __KIND);
__CALL(MemcpyToSymbol)(const void *, const void *, size_t, size_t, __KIND);
__CALL(MemcpyToSymbolAsync)(const void *, const void *, size_t, size_t, __KIND, __STREAM);
__CALL(MemcpyPeer)(void *, int, const void *, int, size_t);
__CALL(MemcpyFromSymbol)(void *, const void *, size_t, size_t, __KIND);
__CALL(Memset)(void *, int, size_t);
__CALL(Memset2D)(void *, size_t, int, size_t, size_t);
__CALL(MemsetAsync)(void *, int, size_t, __STREAM = 0);
__CALL(MemPrefetchAsync)(const void *, size_t, int, __STREAM = 0);

__CALL(StreamCreate)(__STREAM *);
__CALL(StreamCreateWithFlags)(__STREAM *, unsigned);
__CALL(StreamQuery)(__STREAM);
__CALL(StreamSynchronize)(__STREAM);
__CALL(StreamWaitEvent)(__STREAM, __EVENT, unsigned = 0);
__CALL(StreamDestroy)(__STREAM);

__CALL(EventCreate)(__EVENT *);
__CALL(EventCreateWithFlags)(__EVENT *, unsigned);
__CALL(EventQuery)(__EVENT);
__CALL(EventRecord)(__EVENT, __STREAM = 0);
__CALL(EventSynchronize)(__EVENT);
__CALL(EventElapsedTime)(float *, __EVENT, __EVENT);
__CALL(EventDestroy)(__EVENT);

__CALL(LaunchKernel)(const void *, dim3, dim3, void **, size_t = 0, __STREAM = 0);
__CALL(FuncSetAttribute)(const void *, __API(FuncAttribute), int);
__CALL(FuncGetAttributes)(__API(FuncAttributes) *, const void *);
__CALL(FuncSetCacheConfig)(const void *, __API(FuncCache));
__CALL(OccupancyMaxActiveBlocksPerMultiprocessor)(int *, const void *, int, size_t);

// C++ needs no cast to `void **`, and names a symbol by the variable itself.
template <class T> __API(Error_t) __API(Malloc)(T **place, size_t size) {
  return __API(Malloc)((void **)place, size);
}
template <class T> __API(Error_t) __API(MallocManaged)(T **place, size_t size, unsigned flags = 1) {
  return __API(MallocManaged)((void **)place, size, flags);
}
template <class T> __API(Error_t) __API(MallocHost)(T **place, size_t size) {
  return __API(MallocHost)((void **)place, size);
}
template <class T> __API(Error_t) __API(HostAlloc)(T **place, size_t size, unsigned flags) {
  return __API(HostAlloc)((void **)place, size, flags);
}
template <class T> __API(Error_t) __API(MallocPitch)(T **place, size_t *pitch, size_t w, size_t h) {
  return __API(MallocPitch)((void **)place, pitch, w, h);
}
template <class T>
__API(Error_t)
__API(MemcpyToSymbol)(const T &symbol, const void *from, size_t size, size_t offset = 0,
                      __KIND kind = __API(MemcpyHostToDevice)) {
  return __API(MemcpyToSymbol)((const void *)&symbol, from, size, offset, kind);
}
template <class T>
__API(Error_t)
__API(MemcpyFromSymbol)(void *to, const T &symbol, size_t size, size_t offset = 0,
                        __KIND kind = __API(MemcpyDeviceToHost)) {
  return __API(MemcpyFromSymbol)(to, (const void *)&symbol, size, offset, kind);
}
template <class T> __API(Error_t) __API(MallocAsync)(T **place, size_t size, __STREAM stream) {
  return __API(MallocAsync)((void **)place, size, stream);
}
template <class T>
__API(Error_t)
__API(MemcpyToSymbolAsync)(const T &symbol, const void *from, size_t size, size_t offset = 0,
                           __KIND kind = __API(MemcpyHostToDevice), __STREAM stream = 0) {
  return __API(MemcpyToSymbolAsync)((const void *)&symbol, from, size, offset, kind, stream);
}
template <class T> __API(Error_t) __API(GetSymbolAddress)(void **place, const T &symbol) {
  return __API(GetSymbolAddress)(place, (const void *)&symbol);
}
template <class Kernel>
__API(Error_t)
__API(FuncGetAttributes)(__API(FuncAttributes) * found, Kernel *kernel) {
  return __API(FuncGetAttributes)(found, (const void *)kernel);
}
template <class Kernel>
__API(Error_t)
__API(FuncSetCacheConfig)(Kernel *kernel, __API(FuncCache) preference) {
  return __API(FuncSetCacheConfig)((const void *)kernel, preference);
}
template <class Kernel>
__API(Error_t)
__API(OccupancyMaxPotentialBlockSize)(int *blocks, int *threads, Kernel *kernel, size_t shared = 0,
                                      int most_threads = 0);
template <class Kernel>
__API(Error_t)
__API(FuncSetAttribute)(Kernel *kernel, __API(FuncAttribute) which, int value) {
  return __API(FuncSetAttribute)((const void *)kernel, which, value);
}
template <class Kernel>
__API(Error_t)
__API(OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, Kernel *kernel, int threads,
                                                 size_t shared) {
  return __API(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, (const void *)kernel, threads,
                                                          shared);
}

#undef __CALL
#undef __KIND
#undef __STREAM
#undef __EVENT
