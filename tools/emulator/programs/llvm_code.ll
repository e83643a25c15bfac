; What llvm_code.comp computes, for LLVM's back end, under our ABI. s[2:3] is set 0's table.
target triple = "amdgcn--amdpal"

@tile = internal addrspace(3) global [96 x float] poison, align 16

define amdgpu_cs void @_amdgpu_cs_main(ptr addrspace(4) inreg %internal, ptr addrspace(4) inreg %set,
                                       i32 %own) #0 {
start:
  %buffer = load <4 x i32>, ptr addrspace(4) %set
  %image_at = getelementptr i8, ptr addrspace(4) %set, i64 16
  %image = load <8 x i32>, ptr addrspace(4) %image_at
  %sampler_at = getelementptr i8, ptr addrspace(4) %set, i64 48
  %sampler = load <4 x i32>, ptr addrspace(4) %sampler_at
  %number = uitofp i32 %own to float
  %u = fmul float %number, 0.03125
  %v = call afn float @llvm.sin.f32(float %u)
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(
      i32 15, float %u, float %v, float 0.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %green = extractelement <4 x float> %texel, i32 1
  %mine = getelementptr float, ptr addrspace(3) @tile, i32 %own
  store float %green, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %rounds = urem i32 %own, 7
  br label %loop

loop:
  %round = phi i32 [0, %start], [%next, %loop]
  %sum = phi float [0.0, %start], [%total, %loop]
  %index = sub i32 95, %round
  %other = getelementptr float, ptr addrspace(3) @tile, i32 %index
  %term = load float, ptr addrspace(3) %other
  %total = call float @llvm.fma.f32(float %sum, float %v, float %term)
  %next = add i32 %round, 1
  %again = icmp ule i32 %next, %rounds
  br i1 %again, label %loop, label %done

done:
  %divisor = add i32 %rounds, 3
  %quotient = udiv i32 1000000, %divisor
  %scaled = uitofp i32 %quotient to float
  %with_sum = insertelement <4 x float> %texel, float %total, i32 1
  %result = insertelement <4 x float> %with_sum, float %scaled, i32 2
  %offset = shl i32 %own, 4
  call void @llvm.amdgcn.raw.buffer.store.v4f32(<4 x float> %result, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="96,96" }
