//! Usage: planted FAULT THREADS MILLIONS
//!
//! The faults of planted.c, with Rust's own threads and locks. Each loop is kept to one line.
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const ROUNDS: u64 = 8;
const PIECES: u64 = 960;
const TURNS: u64 = 96;

/// Keeps a computation from being optimised away. Debian 12's rustc lacks `std::hint::black_box`.
fn black_box(x: f64) -> f64 {
    unsafe { std::ptr::read_volatile(&x) }
}

fn on_each_thread(threads: u64, part: impl Fn(u64) + Sync) {
    let part = &part;
    std::thread::scope(|scope| {
        for thread in 0..threads {
            scope.spawn(move || part(thread));
        }
    });
}

#[rustfmt::skip]
fn round(fault: &str, threads: u64, steps: u64) {
    let (pieces_taken, mutex) = (AtomicU64::new(0), Mutex::new(()));
    let counters: Vec<_> = (0..threads).map(|_| AtomicU64::new(0)).collect();
    let mut x: f64 = black_box(1.0);
    if fault == "serial" {
        for _ in 0..steps / 2 { x = x * 0.999 + 0.5 } /* serial */
    }
    on_each_thread(threads, |thread| {
        let mut x = x;
        match fault {
            "imbalance" => {
                for piece in thread * PIECES / threads..(thread + 1) * PIECES / threads {
                    let cost = 3 * steps / PIECES * piece * piece / PIECES / PIECES;
                    for _ in 0..cost { x = x * 0.999 + 0.5 } /* imbalance */
                }
            }
            "lock" => {
                while pieces_taken.fetch_add(1, Relaxed) < TURNS {
                    for _ in 0..steps / TURNS / 8 { x = x * 0.999 + 0.5 }
                    x = black_box(x);
                    let _held = mutex.lock(); /* lock */
                    for _ in 0..steps / TURNS / 2 { x = x * 0.999 + 0.5 }
                    x = black_box(x);
                }
            }
            "false-sharing" => {
                for _ in 0..steps / threads / 16 {
                    counters[thread as usize].fetch_add(1, Relaxed); /* false-sharing */
                }
            }
            _ => {
                for _ in 0..steps / threads { x = x * 0.999 + 0.5 }
            }
        }
        black_box(x);
    });
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let number = |index: usize| words[index].parse::<u64>().unwrap();
    for _ in 0..ROUNDS {
        round(&words[1], number(2), 1_000_000 * number(3) / ROUNDS);
    }
}
