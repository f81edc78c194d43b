; Splats, and inserts next to shuffles.

; CHECK-LABEL: @inserts_of_one_scalar(
define <4 x float> @inserts_of_one_scalar(float %x) {
  ; CHECK-NEXT: [[ONE:%.*]] = insertelement <4 x float> poison, float %x
  ; CHECK-NEXT: shufflevector <4 x float> [[ONE]], <4 x float> poison, <4 x i32> zeroinitializer
  ; CHECK-NEXT: ret
  %v0 = insertelement <4 x float> poison, float %x, i32 0
  %v1 = insertelement <4 x float> %v0, float %x, i32 1
  %v2 = insertelement <4 x float> %v1, float %x, i32 2
  %v3 = insertelement <4 x float> %v2, float %x, i32 3
  ret <4 x float> %v3
}

; CHECK-LABEL: @splat_from_another_lane(
define <4 x float> @splat_from_another_lane(float %x) {
  ; CHECK-NEXT: [[ONE:%.*]] = insertelement <4 x float> poison, float %x, i64 0
  ; CHECK-NEXT: shufflevector <4 x float> [[ONE]], <4 x float> poison, <4 x i32> zeroinitializer
  ; CHECK-NEXT: ret
  %put = insertelement <4 x float> poison, float %x, i32 2
  %all = shufflevector <4 x float> %put, <4 x float> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  ret <4 x float> %all
}

; CHECK-LABEL: @insert_into_splat(
define <4 x float> @insert_into_splat(float %x) {
  ; CHECK-NEXT: [[ONE:%.*]] = insertelement <4 x float> poison, float %x
  ; CHECK-NEXT: shufflevector <4 x float> [[ONE]], <4 x float> poison, <4 x i32> zeroinitializer
  ; CHECK-NEXT: ret
  %put = insertelement <4 x float> poison, float %x, i32 0
  %most = shufflevector <4 x float> %put, <4 x float> poison, <4 x i32> <i32 0, i32 0, i32 poison, i32 0>
  %all = insertelement <4 x float> %most, float %x, i32 2
  ret <4 x float> %all
}

; CHECK-LABEL: @insert_into_identity(
define <4 x float> @insert_into_identity(<8 x float> %a) {
  ; CHECK-NEXT: shufflevector <8 x float> %a, <8 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ; CHECK-NEXT: ret
  %most = shufflevector <8 x float> %a, <8 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 3>
  %lane = extractelement <8 x float> %a, i32 2
  %all = insertelement <4 x float> %most, float %lane, i32 2
  ret <4 x float> %all
}

; CHECK-LABEL: @constant_into_constant_shuffle(
define <4 x i32> @constant_into_constant_shuffle(<4 x i32> %a) {
  ; CHECK-NEXT: shufflevector <4 x i32> %a, <4 x i32> <i32 poison, i32 7, i32 9, i32 poison>, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ; CHECK-NEXT: ret
  %mixed = shufflevector <4 x i32> %a, <4 x i32> <i32 6, i32 7, i32 8, i32 5>, <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  %put = insertelement <4 x i32> %mixed, i32 9, i32 2
  ret <4 x i32> %put
}

; CHECK-LABEL: @ignored_insert(
define <4 x i32> @ignored_insert(<4 x i32> %a, i32 %x) {
  ; CHECK-NEXT: shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 3, i32 3>
  ; CHECK-NEXT: ret
  %put = insertelement <4 x i32> %a, i32 %x, i32 1
  %others = shufflevector <4 x i32> %put, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 3, i32 3>
  ret <4 x i32> %others
}

; CHECK-LABEL: @moved_insert(
define <4 x i32> @moved_insert(<4 x i32> %a, <4 x i32> %b, i32 %x) {
  ; CHECK-NEXT: insertelement <4 x i32> %b, i32 %x, i64 3
  ; CHECK-NEXT: ret
  %put = insertelement <4 x i32> %a, i32 %x, i32 1
  %moved = shufflevector <4 x i32> %put, <4 x i32> %b, <4 x i32> <i32 4, i32 5, i32 6, i32 1>
  ret <4 x i32> %moved
}
