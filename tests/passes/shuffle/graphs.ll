; Permutations cancel further apart than a peephole sees.

; CHECK-LABEL: @across_a_graph(
define <8 x i32> @across_a_graph(<8 x i32> %a, <8 x i32> %b, <8 x i32> %c) {
  ; CHECK-NOT: shufflevector
  ; CHECK: ret
  %ra = shufflevector <8 x i32> %a, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %rb = shufflevector <8 x i32> %b, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %rc = shufflevector <8 x i32> %c, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %sum = add <8 x i32> %ra, %rb
  %product = mul <8 x i32> %sum, %rc
  %mixed = xor <8 x i32> %product, %ra
  %scaled = shl <8 x i32> %mixed, <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
  %total = sub <8 x i32> %scaled, %sum
  %back = shufflevector <8 x i32> %total, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  ret <8 x i32> %back
}

; CHECK-LABEL: @around_a_loop(
define <8 x float> @around_a_loop(ptr %x, i64 %n) {
  ; CHECK: loop:
  ; CHECK-NOT: shufflevector
  ; CHECK: done:
  ; CHECK-NEXT: shufflevector
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <8 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %at = getelementptr <8 x float>, ptr %x, i64 %i
  %term = load <8 x float>, ptr %at
  %turned = shufflevector <8 x float> %term, <8 x float> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %more = fadd <8 x float> %sum, %turned
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret <8 x float> %more
}

; Joined, these would be a dearer shuffle, and the first would have to stay.
; CHECK-LABEL: @shared_shuffle_stays(
define <8 x float> @shared_shuffle_stays(<8 x float> %a, <8 x float> %b, ptr %out) {
  ; CHECK-NEXT: %mixed = shufflevector
  ; CHECK-NEXT: store
  ; CHECK-NEXT: shufflevector <8 x float> %mixed, <8 x float> poison
  %mixed = shufflevector <8 x float> %a, <8 x float> %b, <8 x i32> <i32 0, i32 12, i32 3, i32 9, i32 7, i32 10, i32 1, i32 15>
  store <8 x float> %mixed, ptr %out
  %swapped = shufflevector <8 x float> %mixed, <8 x float> poison, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6>
  ret <8 x float> %swapped
}
