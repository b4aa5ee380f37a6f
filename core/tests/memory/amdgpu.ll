target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global [4 x i32] poison
declare void @unknown()

define void @spaces(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(4) %constant, ptr %flat) {
  store i32 1, ptr addrspace(1) %global      ; [global]
  store i32 2, ptr addrspace(3) %local       ; [local] => caller | global and local memory do not overlap
  %x = load i32, ptr %flat                   ; => clobber local
  call void @unknown()
  %y = load i32, ptr addrspace(4) %constant  ; => caller | that memory is constant
  ret void
}

define amdgpu_kernel void @from_the_host(ptr %flat) {
  store i32 1, ptr addrspace(3) @tile
  %x = load i32, ptr %flat ; => caller | comes from the host
  ret void
}
