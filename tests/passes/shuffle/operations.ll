; Moves pass through lane-wise operations where that spares work.

; CHECK-LABEL: @blend_with_one_operation(
define <4 x i32> @blend_with_one_operation(<4 x i32> %a) {
  ; CHECK-NEXT: add <4 x i32> %a, <i32 0, i32 2, i32 0, i32 4>
  ; CHECK-NEXT: ret
  %sum = add <4 x i32> %a, <i32 1, i32 2, i32 3, i32 4>
  %some = shufflevector <4 x i32> %a, <4 x i32> %sum, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i32> %some
}

; CHECK-LABEL: @blend_of_two_operations(
define <4 x i32> @blend_of_two_operations(<4 x i32> %a) {
  ; CHECK-NEXT: mul nsw <4 x i32> %a, <i32 3, i32 9, i32 5, i32 11>
  ; CHECK-NEXT: ret
  %first = mul nuw nsw <4 x i32> %a, <i32 3, i32 4, i32 5, i32 6>
  %second = mul nsw <4 x i32> %a, <i32 7, i32 9, i32 10, i32 11>
  %some = shufflevector <4 x i32> %first, <4 x i32> %second, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i32> %some
}

; CHECK-LABEL: @blend_of_shift_and_product(
define <4 x i32> @blend_of_shift_and_product(<4 x i32> %a) {
  ; CHECK-NEXT: mul <4 x i32> %a, <i32 4, i32 5, i32 4, i32 5>
  ; CHECK-NEXT: ret
  %shifted = shl nsw <4 x i32> %a, splat (i32 2)
  %product = mul nsw <4 x i32> %a, splat (i32 5)
  %some = shufflevector <4 x i32> %shifted, <4 x i32> %product, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i32> %some
}

; CHECK-LABEL: @shuffle_of_bitcast(
define <4 x i16> @shuffle_of_bitcast(<4 x i32> %a) {
  ; CHECK-NEXT: trunc <4 x i32> %a to <4 x i16>
  ; CHECK-NEXT: ret
  %halves = bitcast <4 x i32> %a to <8 x i16>
  %low = shufflevector <8 x i16> %halves, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  ret <4 x i16> %low
}

; CHECK-LABEL: @narrowed_select(
define <8 x float> @narrowed_select(<8 x i1> %narrow, <16 x float> %a, <16 x float> %b) {
  ; CHECK-NOT: <16 x i1>
  ; CHECK: select <8 x i1> %narrow, <8 x float>
  ; CHECK-NEXT: ret
  %test = shufflevector <8 x i1> %narrow, <8 x i1> poison, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %chosen = select <16 x i1> %test, <16 x float> %a, <16 x float> %b
  %low = shufflevector <16 x float> %chosen, <16 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret <8 x float> %low
}

; CHECK-LABEL: @across_two_negations(
define <4 x float> @across_two_negations(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: [[BOTH:%.*]] = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ; CHECK-NEXT: fneg <4 x float> [[BOTH]]
  ; CHECK-NEXT: ret
  %minus.a = fneg <4 x float> %a
  %minus.b = fneg <4 x float> %b
  %zipped = shufflevector <4 x float> %minus.a, <4 x float> %minus.b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x float> %zipped
}

; CHECK-LABEL: @across_fabs(
define <4 x float> @across_fabs(<4 x float> %a) {
  ; CHECK-NEXT: call <4 x float> @llvm.fabs.v4f32(<4 x float> %a)
  ; CHECK-NEXT: ret
  %there = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %size = call <4 x float> @llvm.fabs(<4 x float> %there)
  %back = shufflevector <4 x float> %size, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x float> %back
}

; CHECK-LABEL: @across_two_casts(
define <4 x float> @across_two_casts(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: [[BOTH:%.*]] = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ; CHECK-NEXT: sitofp <4 x i32> [[BOTH]]
  ; CHECK-NEXT: ret
  %real.a = sitofp <4 x i32> %a to <4 x float>
  %real.b = sitofp <4 x i32> %b to <4 x float>
  %zipped = shufflevector <4 x float> %real.a, <4 x float> %real.b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x float> %zipped
}

; CHECK-LABEL: @after_a_sum(
define <4 x float> @after_a_sum(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: [[SUM:%.*]] = fadd <4 x float> %a, %b
  ; CHECK-NEXT: shufflevector <4 x float> [[SUM]], <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ; CHECK-NEXT: ret
  %left = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %right = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %sum = fadd <4 x float> %left, %right
  ret <4 x float> %sum
}

; Adding zero would turn -0 into +0.
; CHECK-LABEL: @float_blend_stays(
define <4 x float> @float_blend_stays(<4 x float> %a) {
  ; CHECK-NEXT: %sum = fadd
  ; CHECK-NEXT: shufflevector <4 x float> %a, <4 x float> %sum
  %sum = fadd <4 x float> %a, splat (float 1.0)
  %some = shufflevector <4 x float> %a, <4 x float> %sum, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x float> %some
}

; CHECK-LABEL: @no_poison_in_a_divisor(
define <4 x i32> @no_poison_in_a_divisor(<4 x i32> %a, <4 x i32> %b, <4 x i32> %by) {
  ; CHECK-NEXT: udiv <4 x i32> %a, %by
  ; CHECK-NEXT: udiv <4 x i32> %b, %by
  %first = udiv <4 x i32> %a, %by
  %second = udiv <4 x i32> %b, %by
  %some = shufflevector <4 x i32> %first, <4 x i32> %second, <4 x i32> <i32 0, i32 5, i32 poison, i32 7>
  ret <4 x i32> %some
}
