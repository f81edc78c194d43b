; Chains of moves become one shuffle, or none.

; CHECK-LABEL: @inserts_of_extracts(
define <4 x float> @inserts_of_extracts(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 1, i32 0, i32 7, i32 6>
  ; CHECK-NEXT: ret
  %a0 = extractelement <4 x float> %a, i32 0
  %a1 = extractelement <4 x float> %a, i32 1
  %b2 = extractelement <4 x float> %b, i32 2
  %b3 = extractelement <4 x float> %b, i32 3
  %v0 = insertelement <4 x float> poison, float %a1, i32 0
  %v1 = insertelement <4 x float> %v0, float %a0, i32 1
  %v2 = insertelement <4 x float> %v1, float %b3, i32 2
  %v3 = insertelement <4 x float> %v2, float %b2, i32 3
  ret <4 x float> %v3
}

; CHECK-LABEL: @shuffle_of_shuffle(
define <4 x i32> @shuffle_of_shuffle(<4 x i32> %a) {
  ; CHECK-NEXT: shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  ; CHECK-NEXT: ret
  %reversed = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %swapped = shufflevector <4 x i32> %reversed, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ret <4 x i32> %swapped
}

; CHECK-LABEL: @identity_with_a_poison_lane(
define <4 x i32> @identity_with_a_poison_lane(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: ret <4 x i32> %b
  %same = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 4, i32 poison, i32 6, i32 7>
  ret <4 x i32> %same
}

; CHECK-LABEL: @equal_operands(
define <4 x i32> @equal_operands(<4 x i32> %a) {
  ; CHECK-NEXT: shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ; CHECK-NEXT: ret
  %mixed = shufflevector <4 x i32> %a, <4 x i32> %a, <4 x i32> <i32 5, i32 0, i32 7, i32 2>
  ret <4 x i32> %mixed
}

; CHECK-LABEL: @lanes_of_poison(
define <4 x i32> @lanes_of_poison(<4 x i32> %a) {
  ; CHECK-NEXT: shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 poison, i32 1, i32 poison>
  ; CHECK-NEXT: ret
  %some = shufflevector <4 x i32> poison, <4 x i32> %a, <4 x i32> <i32 7, i32 0, i32 5, i32 2>
  ret <4 x i32> %some
}

; CHECK-LABEL: @first_lane_from_first_operand(
define <4 x i32> @first_lane_from_first_operand(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: shufflevector <4 x i32> %b, <4 x i32> %a, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ; CHECK-NEXT: ret
  %zipped = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 4, i32 0, i32 5, i32 1>
  ret <4 x i32> %zipped
}

; CHECK-LABEL: @blend_of_blend(
define <4 x i32> @blend_of_blend(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ; CHECK-NEXT: ret
  %first = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  %second = shufflevector <4 x i32> %first, <4 x i32> %b, <4 x i32> <i32 0, i32 1, i32 6, i32 3>
  ret <4 x i32> %second
}

; CHECK-LABEL: @extract_of_shuffle(
define float @extract_of_shuffle(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: extractelement <4 x float> %b, i64 2
  ; CHECK-NEXT: ret
  %mixed = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 6, i32 1, i32 7>
  %lane = extractelement <4 x float> %mixed, i32 1
  ret float %lane
}

; CHECK-LABEL: @part_of_padding(
define <2 x float> @part_of_padding(<2 x float> %a) {
  ; CHECK-NEXT: ret <2 x float> %a
  %padded = shufflevector <2 x float> %a, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %low = shufflevector <4 x float> %padded, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %low
}

; CHECK-LABEL: @shuffle_of_padded_halves(
define <8 x float> @shuffle_of_padded_halves(<4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: shufflevector <4 x float> %a, <4 x float> %b, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ; CHECK-NEXT: ret
  %wide.a = shufflevector <4 x float> %a, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>
  %wide.b = shufflevector <4 x float> %b, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>
  %both = shufflevector <8 x float> %wide.a, <8 x float> %wide.b, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 9, i32 10, i32 11>
  ret <8 x float> %both
}

; CHECK-LABEL: @unknown_lane_stays(
define <4 x i32> @unknown_lane_stays(<4 x i32> %a, i32 %x, i32 %lane) {
  ; CHECK-NEXT: %put = insertelement
  ; CHECK-NEXT: %turned = shufflevector <4 x i32> %put
  %put = insertelement <4 x i32> %a, i32 %x, i32 %lane
  %turned = shufflevector <4 x i32> %put, <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  ret <4 x i32> %turned
}
