//! Loops as Rust programmers write them: by index, with bounds checks, and by iterator.
#![no_std]

use core::slice::{from_raw_parts, from_raw_parts_mut};

#[inline(always)]
fn scale_by_index(n: usize, a: f32, x: &[f32], y: &mut [f32]) {
    for i in 0..n {
        y[i] += a * x[i];
    }
}

#[no_mangle]
pub unsafe extern "C" fn saxpy_checked(
    n: usize,
    a: f32,
    x: *const f32,
    nx: usize,
    y: *mut f32,
    ny: usize,
) {
    scale_by_index(n, a, from_raw_parts(x, nx), from_raw_parts_mut(y, ny));
}

#[no_mangle]
pub unsafe extern "C" fn saxpy_zipped(n: usize, a: f32, x: *const f32, y: *mut f32) {
    for (y, x) in from_raw_parts_mut(y, n)
        .iter_mut()
        .zip(from_raw_parts(x, n))
    {
        *y += a * x;
    }
}

#[no_mangle]
pub unsafe extern "C" fn sum(n: usize, x: *const i32) -> i32 {
    from_raw_parts(x, n)
        .iter()
        .fold(0, |total, &x| total.wrapping_add(x))
}

#[no_mangle]
pub unsafe extern "C" fn position(n: usize, x: *const i32, wanted: i32) -> usize {
    // A parameter whose address is taken loses its name in the IR.
    let key = wanted;
    from_raw_parts(x, n)
        .iter()
        .position(|&x| x == key)
        .unwrap_or(n)
}

#[no_mangle]
pub unsafe extern "C" fn keep_above(
    n: usize,
    x: *const i32,
    limit: i32,
    out: *mut i32,
    room: usize,
) -> usize {
    let out = from_raw_parts_mut(out, room);
    let mut kept = 0;
    for &x in from_raw_parts(x, n) {
        if x > limit {
            out[kept] = x;
            kept += 1;
        }
    }
    kept
}

#[no_mangle]
pub unsafe extern "C" fn look_up(
    n: usize,
    index: *const u32,
    table: *const f32,
    entries: usize,
    out: *mut f32,
) {
    let (index, table, out) = (
        from_raw_parts(index, n),
        from_raw_parts(table, entries),
        from_raw_parts_mut(out, n),
    );
    for i in 0..n {
        out[i] = table[index[i] as usize];
    }
}

#[no_mangle]
pub unsafe extern "C" fn running_sum(n: usize, x: *const u32, out: *mut u32, room: usize) {
    let (x, out) = (from_raw_parts(x, n), from_raw_parts_mut(out, room));
    let mut total = 0u32;
    for (i, &x) in x.iter().enumerate() {
        total = total.wrapping_add(x);
        out[i] = total;
    }
}

#[no_mangle]
pub unsafe extern "C" fn stencil(n: usize, x: *const f32, nx: usize, y: *mut f32) {
    let (x, y) = (from_raw_parts(x, nx), from_raw_parts_mut(y, n));
    for i in 0..n {
        y[i] = x[i] + x[i + 1] + x[i + 2];
    }
}

#[no_mangle]
pub unsafe extern "C" fn argmin(n: usize, x: *const i32) -> usize {
    let x = from_raw_parts(x, n);
    let mut best = 0;
    for i in 1..n {
        if x[i] < x[best] {
            best = i;
        }
    }
    best
}

#[no_mangle]
pub unsafe extern "C" fn reverse(n: usize, x: *const u16, y: *mut u16) {
    let (x, y) = (from_raw_parts(x, n), from_raw_parts_mut(y, n));
    for i in (0..n).rev() {
        y[i] = x[n - 1 - i];
    }
}

#[no_mangle]
pub unsafe extern "C" fn to_grey(n: usize, rgb: *const u8, grey: *mut u8) {
    for (pixel, grey) in from_raw_parts(rgb, 3 * n)
        .chunks_exact(3)
        .zip(from_raw_parts_mut(grey, n))
    {
        *grey = ((pixel[0] as u32 * 77 + pixel[1] as u32 * 150 + pixel[2] as u32 * 29) >> 8) as u8;
    }
}

#[no_mangle]
pub unsafe extern "C" fn quantize(n: usize, x: *const f32, y: *mut u8) {
    let (x, y) = (from_raw_parts(x, n), from_raw_parts_mut(y, n));
    for i in 0..n {
        y[i] = (x[i] * 255.0) as u8;
    }
}

#[no_mangle]
pub unsafe extern "C" fn matvec(n: usize, m: usize, a: *const f32, x: *const f32, y: *mut f32) {
    let (a, x, y) = (
        from_raw_parts(a, n * m),
        from_raw_parts(x, m),
        from_raw_parts_mut(y, n),
    );
    for i in 0..n {
        let mut total = 0.0;
        for j in 0..m {
            total += a[j * n + i] * x[j];
        }
        y[i] = total;
    }
}

#[no_mangle]
pub unsafe extern "C" fn inclusive(n: u32, y: *mut u32) {
    let y = from_raw_parts_mut(y, n as usize + 1);
    for i in 0..=n {
        y[i as usize] = i.wrapping_mul(i);
    }
}
