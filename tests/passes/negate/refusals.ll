; Where a negation cannot sink for free, the function stays as it is.

; CHECK-LABEL: @shared_difference(
define i32 @shared_difference(i32 %a, i32 %b, ptr %out) {
  ; CHECK-NEXT: %value = sub i32 %a, %b
  ; CHECK-NEXT: store
  ; CHECK-NEXT: %minus = sub i32 0, %value
  %value = sub i32 %a, %b
  store i32 %value, ptr %out
  %minus = sub i32 0, %value
  ret i32 %minus
}

; Dividing the smallest value by -1 would trap.
; CHECK-LABEL: @division_by_one(
define i32 @division_by_one(i32 %a) {
  ; CHECK-NEXT: %value = sdiv i32 %a, 1
  ; CHECK-NEXT: %minus
  %value = sdiv i32 %a, 1
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @division_by_smallest(
define i32 @division_by_smallest(i32 %a) {
  ; CHECK-NEXT: %value = sdiv
  ; CHECK-NEXT: %minus
  %value = sdiv i32 %a, -2147483648
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @overlapping_or(
define i32 @overlapping_or(i32 %a) {
  ; CHECK-NEXT: %value = or
  ; CHECK-NEXT: %minus
  %value = or i32 %a, 3
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @one_arm_only(
define i32 @one_arm_only(i1 %test, i32 %a, i32 %b) {
  ; CHECK-NEXT: %gap = sub i32 %a, %b
  ; CHECK-NEXT: %value = select
  ; CHECK-NEXT: %minus
  %gap = sub i32 %a, %b
  %value = select i1 %test, i32 %gap, i32 %b
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @too_deep(
define i32 @too_deep(i32 %a, i32 %b) {
  ; CHECK-NEXT: %v0 = sub i32 %a, %b
  ; CHECK: %minus
  %v0 = sub i32 %a, %b
  %v1 = shl i32 %v0, %b
  %v2 = shl i32 %v1, %b
  %v3 = shl i32 %v2, %b
  %v4 = shl i32 %v3, %b
  %v5 = shl i32 %v4, %b
  %v6 = shl i32 %v5, %b
  %v7 = shl i32 %v6, %b
  %v8 = shl i32 %v7, %b
  %value = shl i32 %v8, %b
  %minus = sub i32 0, %value
  ret i32 %minus
}

; If a equals b, the result is -0, and b - a is +0.
; CHECK-LABEL: @signed_zero(
define float @signed_zero(float %a, float %b) {
  ; CHECK-NEXT: %value = fsub float %a, %b
  ; CHECK-NEXT: %minus = fneg
  %value = fsub float %a, %b
  %minus = fneg float %value
  ret float %minus
}
