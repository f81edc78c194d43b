; Scalar code makes way for a bundle.

declare float @late(float) memory(none) nounwind willreturn

; The two stores may touch the same bytes, so both wait, in their order.
; CHECK-LABEL: @early_users(
define void @early_users(ptr noalias %out, ptr noalias %a, ptr %p, ptr %q, float %k) {
  ; CHECK-NOT: fdiv float
  ; CHECK: [[Q:%.*]] = fdiv <4 x float>
  ; CHECK: [[FIRST:%.*]] = extractelement <4 x float> [[Q]], i64 0
  ; CHECK-NEXT: store float [[FIRST]], ptr %p
  ; CHECK-NEXT: store float %k, ptr %q
  ; CHECK: store <4 x float>
  %a0 = load float, ptr %a
  %q0 = fdiv float %a0, %k
  %r0 = fdiv float %k, %q0
  store float %r0, ptr %out
  store float %q0, ptr %p
  store float %k, ptr %q
  %a1.at = getelementptr float, ptr %a, i64 1
  %out1.at = getelementptr float, ptr %out, i64 1
  %a1 = load float, ptr %a1.at
  %q1 = fdiv float %a1, %k
  %r1 = fdiv float %k, %q1
  store float %r1, ptr %out1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %out2.at = getelementptr float, ptr %out, i64 2
  %a2 = load float, ptr %a2.at
  %q2 = fdiv float %a2, %k
  %r2 = fdiv float %k, %q2
  store float %r2, ptr %out2.at
  %d = call float @late(float %k)
  %a3.at = getelementptr float, ptr %a, i64 3
  %out3.at = getelementptr float, ptr %out, i64 3
  %a3 = load float, ptr %a3.at
  %q3 = fdiv float %a3, %d
  %r3 = fdiv float %k, %q3
  store float %r3, ptr %out3.at
  ret void
}

; CHECK-LABEL: @read_between_stores(
define void @read_between_stores(ptr noalias %out, ptr noalias %a, ptr noalias %p, float %k) {
  ; CHECK-NOT: load i16
  ; CHECK: store <4 x float>
  ; CHECK-NEXT: %low = load i16, ptr %out
  ; CHECK-NEXT: store i16 %low, ptr %p
  %a0 = load float, ptr %a
  %q0 = fdiv float %a0, %k
  %r0 = fdiv float %k, %q0
  store float %r0, ptr %out
  %low = load i16, ptr %out
  store i16 %low, ptr %p
  %a1.at = getelementptr float, ptr %a, i64 1
  %out1.at = getelementptr float, ptr %out, i64 1
  %a1 = load float, ptr %a1.at
  %q1 = fdiv float %a1, %k
  %r1 = fdiv float %k, %q1
  store float %r1, ptr %out1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %out2.at = getelementptr float, ptr %out, i64 2
  %a2 = load float, ptr %a2.at
  %q2 = fdiv float %a2, %k
  %r2 = fdiv float %k, %q2
  store float %r2, ptr %out2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %out3.at = getelementptr float, ptr %out, i64 3
  %a3 = load float, ptr %a3.at
  %q3 = fdiv float %a3, %k
  %r3 = fdiv float %k, %q3
  store float %r3, ptr %out3.at
  ret void
}

; The second lane needs what the first one stores.
; CHECK-LABEL: @cycle(
define void @cycle(ptr noalias %out, ptr noalias %a, float %k) {
  ; CHECK: store float {{%.*}}, ptr %out,
  ; CHECK-NEXT: %low = load i16, ptr %out
  %a0 = load float, ptr %a
  %q0 = fdiv float %a0, %k
  %r0 = fdiv float %k, %q0
  store float %r0, ptr %out
  %low = load i16, ptr %out
  %d = sitofp i16 %low to float
  %a1.at = getelementptr float, ptr %a, i64 1
  %out1.at = getelementptr float, ptr %out, i64 1
  %a1 = load float, ptr %a1.at
  %q1 = fdiv float %a1, %d
  %r1 = fdiv float %k, %q1
  store float %r1, ptr %out1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %out2.at = getelementptr float, ptr %out, i64 2
  %a2 = load float, ptr %a2.at
  %q2 = fdiv float %a2, %k
  %r2 = fdiv float %k, %q2
  store float %r2, ptr %out2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %out3.at = getelementptr float, ptr %out, i64 3
  %a3 = load float, ptr %a3.at
  %q3 = fdiv float %a3, %k
  %r3 = fdiv float %k, %q3
  store float %r3, ptr %out3.at
  ret void
}

declare void @may_not_return() memory(none) nounwind

; CHECK-LABEL: @store_before_call(
define void @store_before_call(ptr noalias %out, ptr noalias %a, ptr noalias %p, float %k) {
  ; CHECK: store float {{%.*}}, ptr %p
  ; CHECK: call void @may_not_return
  %a0 = load float, ptr %a
  %q0 = fdiv float %a0, %k
  %r0 = fdiv float %k, %q0
  store float %r0, ptr %out
  store float %q0, ptr %p
  call void @may_not_return()
  %a1.at = getelementptr float, ptr %a, i64 1
  %out1.at = getelementptr float, ptr %out, i64 1
  %a1 = load float, ptr %a1.at
  %q1 = fdiv float %a1, %k
  %r1 = fdiv float %k, %q1
  store float %r1, ptr %out1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %out2.at = getelementptr float, ptr %out, i64 2
  %a2 = load float, ptr %a2.at
  %q2 = fdiv float %a2, %k
  %r2 = fdiv float %k, %q2
  store float %r2, ptr %out2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %out3.at = getelementptr float, ptr %out, i64 3
  %a3 = load float, ptr %a3.at
  %q3 = fdiv float %a3, %k
  %r3 = fdiv float %k, %q3
  store float %r3, ptr %out3.at
  ret void
}
