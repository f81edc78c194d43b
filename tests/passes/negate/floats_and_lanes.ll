; Exact changes of sign in floats, and negations of only some lanes.

; CHECK-LABEL: @product(
define float @product(float %a) {
  ; CHECK-NEXT: fmul float %a, -3.0
  ; CHECK-NEXT: ret
  %value = fmul float %a, 3.0
  %minus = fneg float %value
  ret float %minus
}

; CHECK-LABEL: @quotient(
define float @quotient(float %a) {
  ; CHECK-NEXT: fdiv float -3.0
  ; CHECK-NEXT: ret
  %value = fdiv float 3.0, %a
  %minus = fneg float %value
  ret float %minus
}

; CHECK-LABEL: @relaxed_difference(
define float @relaxed_difference(float %a, float %b) {
  ; CHECK-NEXT: fsub nsz float %b, %a
  ; CHECK-NEXT: ret
  %value = fsub nsz float %a, %b
  %minus = fneg float %value
  ret float %minus
}

; CHECK-LABEL: @signs_into_a_constant(
define <4 x i32> @signs_into_a_constant(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: [[TERM:%.*]] = mul <4 x i32> %b, <i32 3, i32 -5, i32 -7, i32 9>
  ; CHECK-NEXT: add <4 x i32> %a, [[TERM]]
  ; CHECK-NEXT: ret
  %term = mul <4 x i32> %b, <i32 3, i32 5, i32 7, i32 9>
  %sum = add <4 x i32> %a, %term
  %gap = sub <4 x i32> %a, %term
  %mixed = shufflevector <4 x i32> %sum, <4 x i32> %gap, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %mixed
}

; CHECK-LABEL: @signs_in_one_instruction(
define <4 x float> @signs_in_one_instruction(<4 x float> %a) {
  ; CHECK: xor <4 x i32> {{%.*}}, <i32 0, i32 -2147483648, i32 -2147483648, i32 0>
  ; CHECK-NOT: shufflevector
  %minus = fneg <4 x float> %a
  %mixed = shufflevector <4 x float> %a, <4 x float> %minus, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %mixed
}

; CHECK-LABEL: @signed_sum(
define <4 x float> @signed_sum(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: @llvm.fmuladd.v4f32(<4 x float> %b, <4 x float> <float 1.0{{.*}}, float -1.0{{.*}}, float -1.0{{.*}}>, <4 x float> %a)
  ; CHECK-NEXT: ret
  %sum = fadd <4 x float> %a, %b
  %gap = fsub <4 x float> %a, %b
  %mixed = shufflevector <4 x float> %sum, <4 x float> %gap, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %mixed
}

; The back end makes one instruction of this as it is.
; CHECK-LABEL: @addsub_stays(
define <4 x float> @addsub_stays(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: %sum = fadd
  ; CHECK-NEXT: %gap = fsub
  %sum = fadd <4 x float> %a, %b
  %gap = fsub <4 x float> %a, %b
  %mixed = shufflevector <4 x float> %gap, <4 x float> %sum, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x float> %mixed
}
