// What rustc emits, with the C library in the place of `println!`, whose code is in no module.
#![no_main]

use std::collections::{BTreeMap, VecDeque};
use std::hint::black_box;

unsafe extern "C" {
    fn printf(format: *const std::ffi::c_char, ...) -> i32;
}

fn say(number: i64) {
    unsafe { printf(c"%lld\n".as_ptr(), number) };
}

enum Term {
    Number(i64),
    Sum(Box<Term>, Box<Term>),
    Apply(Box<dyn Fn(i64) -> Option<i64>>, Box<Term>),
}

fn evaluate(term: &Term) -> Option<i64> {
    match term {
        Term::Number(number) => Some(*number),
        Term::Sum(left, right) => evaluate(left)?.checked_add(evaluate(right)?),
        Term::Apply(function, argument) => function(evaluate(argument)?),
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let n = black_box(40_i64);
    let mut numbers: Vec<i64> = (0..n).map(|i| i * i * 37 % 101 - 50).collect();
    numbers.sort_unstable();
    numbers.dedup();
    say(numbers.windows(2).map(|pair| pair[1] * 3 - pair[0]).sum());
    let counts = numbers.iter().fold(BTreeMap::new(), |mut counts, number| {
        *counts.entry(number.rem_euclid(13)).or_insert(0) += 1;
        counts
    });
    say(counts.iter().map(|(key, count)| key * count).sum());
    let mut queue: VecDeque<_> = "grüße".chars().collect();
    queue.rotate_left(2);
    say(queue[0] as i64);
    for last in [2, i64::MAX] {
        let sum = Term::Sum(Box::new(Term::Number(n)), Box::new(Term::Number(last)));
        say(evaluate(&Term::Apply(Box::new(move |it| it.checked_mul(n)), Box::new(sum))).unwrap_or(-1));
    }
    say(((n as u128).pow(20) >> 70) as i64 + (n as f32 * 1e9) as i32 as i64 + (n as u8).saturating_mul(9) as i64);
    0
}
