; No lane computes a float that the source does not, and what is quiet already stays as it is.

; CHECK: remark: {{.*}}1 rewrite, padded lanes
; CHECK-NEXT: remark: {{.*}}1 rewrite, quiet form
; CHECK-NOT: remark

; CHECK-LABEL: @half_a_vector(
define <2 x float> @half_a_vector(<2 x float> %a, <2 x float> %b) {
  ; CHECK: shufflevector <2 x float> %a, {{.*}} <i32 0, i32 1, i32 0, i32 1>
  ; CHECK: @llvm.arithmetic.fence
  ; CHECK: fdiv <4 x float>
  %q = fdiv <2 x float> %a, %b
  ret <2 x float> %q
}

; CHECK-LABEL: @to_unsigned(
define <8 x i32> @to_unsigned(<8 x float> %a) {
  ; CHECK-NOT: fptoui
  ; CHECK: fptosi
  %u = fptoui <8 x float> %a to <8 x i32>
  ret <8 x i32> %u
}

; CHECK-LABEL: @a_whole_vector(
define <4 x float> @a_whole_vector(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: %q = fdiv <4 x float> %a, %b
  ; CHECK-NEXT: ret
  %q = fdiv <4 x float> %a, %b
  ret <4 x float> %q
}

; CHECK-LABEL: @integers(
define <2 x i32> @integers(<2 x i32> %a, <2 x i32> %b) {
  ; CHECK-NEXT: %p = mul <2 x i32> %a, %b
  ; CHECK-NEXT: ret
  %p = mul <2 x i32> %a, %b
  ret <2 x i32> %p
}
