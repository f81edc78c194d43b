; Lane orders, sharing, memory and cost.

; CHECK-LABEL: @one_shuffle_for_the_graph(
define void @one_shuffle_for_the_graph(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK-NOT: shufflevector
  ; CHECK: fadd <4 x float>
  ; CHECK: shufflevector {{.*}} <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ; CHECK-NOT: shufflevector
  ; CHECK: store <4 x float>
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %b0 = load float, ptr %b
  %b1.at = getelementptr float, ptr %b, i64 1
  %b1 = load float, ptr %b1.at
  %b2.at = getelementptr float, ptr %b, i64 2
  %b2 = load float, ptr %b2.at
  %b3.at = getelementptr float, ptr %b, i64 3
  %b3 = load float, ptr %b3.at
  %p0 = fmul float %a3, %b3
  %r0 = fadd float %p0, %a3
  store float %r0, ptr %out
  %p1 = fmul float %a2, %b2
  %r1 = fadd float %p1, %a2
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %p2 = fmul float %a1, %b1
  %r2 = fadd float %p2, %a1
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  %p3 = fmul float %a0, %b0
  %r3 = fadd float %p3, %a0
  %out3 = getelementptr float, ptr %out, i64 3
  store float %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @shared_subtree(
define void @shared_subtree(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK: [[SUM:%.*]] = fadd <4 x float>
  ; CHECK-NEXT: fmul <4 x float> [[SUM]], [[SUM]]
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %b0 = load float, ptr %b
  %b1.at = getelementptr float, ptr %b, i64 1
  %b1 = load float, ptr %b1.at
  %b2.at = getelementptr float, ptr %b, i64 2
  %b2 = load float, ptr %b2.at
  %b3.at = getelementptr float, ptr %b, i64 3
  %b3 = load float, ptr %b3.at
  %s0 = fadd float %a0, %b0
  %r0 = fmul float %s0, %s0
  store float %r0, ptr %out
  %s1 = fadd float %a1, %b1
  %r1 = fmul float %s1, %s1
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %s2 = fadd float %a2, %b2
  %r2 = fmul float %s2, %s2
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  %s3 = fadd float %a3, %b3
  %r3 = fmul float %s3, %s3
  %out3 = getelementptr float, ptr %out, i64 3
  store float %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @gather_and_repeat(
define void @gather_and_repeat(ptr noalias %out, ptr %a, float %x, float %y) {
  ; CHECK: insertelement {{.*}} float %x
  ; CHECK-NOT: float %x
  ; CHECK: fdiv <4 x float>
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %r0 = fdiv float %a0, %x
  store float %r0, ptr %out
  %r1 = fdiv float %a1, %y
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %r2 = fdiv float %a2, %x
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  %r3 = fdiv float %a3, %y
  %out3 = getelementptr float, ptr %out, i64 3
  store float %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @outside_user(
define float @outside_user(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK: [[R:%.*]] = fdiv <4 x float>
  ; CHECK: [[LANE:%.*]] = extractelement <4 x float> [[R]], i64 2
  ; CHECK: ret float [[LANE]]
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %b0 = load float, ptr %b
  %b1.at = getelementptr float, ptr %b, i64 1
  %b1 = load float, ptr %b1.at
  %b2.at = getelementptr float, ptr %b, i64 2
  %b2 = load float, ptr %b2.at
  %b3.at = getelementptr float, ptr %b, i64 3
  %b3 = load float, ptr %b3.at
  %r0 = fdiv float %a0, %b0
  store float %r0, ptr %out
  %r1 = fdiv float %a1, %b1
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %r2 = fdiv float %a2, %b2
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  %r3 = fdiv float %a3, %b3
  %out3 = getelementptr float, ptr %out, i64 3
  store float %r3, ptr %out3
  ret float %r2
}

; CHECK-LABEL: @three_lanes(
define void @three_lanes(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK-NOT: load <4 x float>
  ; CHECK: fdiv <4 x float>
  ; CHECK-NOT: store <4 x float>
  ; CHECK: ret
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %b0 = load float, ptr %b
  %b1.at = getelementptr float, ptr %b, i64 1
  %b1 = load float, ptr %b1.at
  %b2.at = getelementptr float, ptr %b, i64 2
  %b2 = load float, ptr %b2.at
  %r0 = fdiv float %a0, %b0
  store float %r0, ptr %out
  %r1 = fdiv float %a1, %b1
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %r2 = fdiv float %a2, %b2
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  ret void
}

; Each store may change what a later lane loads. A call in place passes the guard.
; CHECK-LABEL: @overlap_is_guarded(
define void @overlap_is_guarded(ptr %out, ptr %a) {
  ; CHECK: add i64 %{{.*}}, 15
  ; CHECK: icmp uge i64 %{{.*}}, 15
  ; CHECK: br i1
  ; CHECK: store <4 x i32>
  ; CHECK: ret
  ; CHECK-NOT: x i32>
  ; CHECK-COUNT-4: store i32
  %a0 = load i32, ptr %a
  %r0 = add i32 %a0, 1
  store i32 %r0, ptr %out
  %a1.at = getelementptr i32, ptr %a, i64 1
  %a1 = load i32, ptr %a1.at
  %r1 = add i32 %a1, 1
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %out1
  %a2.at = getelementptr i32, ptr %a, i64 2
  %a2 = load i32, ptr %a2.at
  %r2 = add i32 %a2, 1
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %out2
  %a3.at = getelementptr i32, ptr %a, i64 3
  %a3 = load i32, ptr %a3.at
  %r3 = add i32 %a3, 1
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @dearer_stays(
define void @dearer_stays(ptr noalias %out, i64 %x, i64 %y, i64 %z) {
  ; CHECK-NOT: x i64>
  ; CHECK: ret
  %r0 = mul i64 %x, %z
  store i64 %r0, ptr %out
  %r1 = mul i64 %y, %z
  %out1 = getelementptr i64, ptr %out, i64 1
  store i64 %r1, ptr %out1
  ret void
}
