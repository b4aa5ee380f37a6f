target triple = "nvptx64-nvidia-cuda"

define void @casts_keep_their_space(ptr addrspace(1) %global, ptr addrspace(3) %shared, ptr %generic) {
  %cast = addrspacecast ptr addrspace(3) %shared to ptr
  store i32 1, ptr %cast                  ; [shared]
  %x = load i32, ptr addrspace(1) %global ; => caller | shared and global memory do not overlap
  %y = load i32, ptr %generic             ; => clobber shared
  ret void
}
