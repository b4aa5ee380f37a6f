//! The textbook algorithms, as a session steps them.

mod limits;
mod results;
mod sentences;

use cutaway_core::session::textbook::{AlgorithmStep, StepAlgorithm};
use cutaway_core::session::{Open, Request, Session};
use cutaway_core::view::textbook::Setup;

/// `s = 0; for (i = 0; i < n; i++) s += i; return s;`, as it is before `mem2reg`.
const SUM: &str = "define i32 @f(i32 %arg) {
    entry:; %n = alloca i32; %s = alloca i32; %i = alloca i32
      store i32 %arg, ptr %n; store i32 0, ptr %s; store i32 0, ptr %i; br label %test
    test:; %i1 = load i32, ptr %i; %n1 = load i32, ptr %n; %c = icmp slt i32 %i1, %n1
      br i1 %c, label %body, label %exit
    body:; %i2 = load i32, ptr %i; %s1 = load i32, ptr %s; %t = add i32 %s1, %i2; store i32 %t, ptr %s
      %j = add i32 %i2, 1; store i32 %j, ptr %i; br label %test
    exit:; %s2 = load i32, ptr %s; ret i32 %s2; }";

/// `x = 1; while (more) if (x != 1) x = 2; return x;`, in SSA.
const OPTIMISTIC: &str = "define i32 @f(i1 %more) {
    entry:; br label %head
    head:; %x = phi i32 [1, %entry], [%y, %latch]; %c = icmp ne i32 %x, 1
      br i1 %c, label %change, label %latch
    change:; br label %latch
    latch:; %y = phi i32 [2, %change], [%x, %head]; br i1 %more, label %head, label %exit
    exit:; ret i32 %y; }";

/// A session on a text in which `; ` stands for the end of a line.
fn open(text: &str) -> Session {
    let mut session = Session::default();
    Open { text: text.replace("; ", "\n"), ..Open::default() }.answer(&mut session).unwrap();
    session
}

fn step(session: &mut Session, setup: Setup, step: u32) -> AlgorithmStep {
    StepAlgorithm { setup, step, selected: None }.answer(session).unwrap()
}
