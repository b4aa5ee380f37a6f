use std::rc::Rc;

use super::gpu::Traffic;
use super::*;
use crate::formats;
use crate::program::Space;
use crate::view::ending::Narrator;

/// A machine for the last function of a module.
fn start(ir: &str, arguments: &[&str]) -> Result<Machine, arguments::ArgumentError> {
    let module = formats::open(ir.into()).unwrap();
    let program = module.program(module.symbols().len() - 1).unwrap();
    let given = Vec::from_iter(arguments.iter().map(|it| it.to_string()));
    let start =
        Start::filled(&program, &given, None, Limits { steps: 200_000, ..Limits::INTERACTIVE });
    Machine::new(Rc::new(program), &start)
}

#[track_caller]
fn check(ir: &str, arguments: &[&str], expected: &str) {
    let ir = &ir.replace("; ", "\n");
    let mut machine = start(ir, arguments).unwrap();
    machine.run_to(Step::MAX);
    let words = Narrator { machine: &machine, text: ir }.ending(machine.ending().unwrap());
    let words = Vec::from_iter(words.iter().map(ToString::to_string)).join(" ");
    assert!(words.contains(expected), "{words}");
}

#[test]
fn poison_is_harmless_until_it_is_used() {
    let with = |rest| format!("define i8 @f(i8 %a) {{; %p = add nuw i8 %a, 1; {rest}; }}");
    check(&with("ret i8 %p"), &["255"], "returned `poison`");
    check(&with("%z = and i8 %p, 0; ret i8 %z"), &["255"], "returned `poison`");
    check(&with("%s = select i1 true, i8 4, i8 %p; ret i8 %s"), &["255"], "returned `4`");
    check(&with("%f = freeze i8 %p; %z = sub i8 %f, %f; ret i8 %z"), &["255"], "returned `0`");
    let stored = "%m = alloca i16; store i16 0, ptr %m; store i8 %p, ptr %m; %w = load i16, ptr %m; %q = udiv i16 1, %w; ret i8 0";
    check(
        &with(stored),
        &["255"],
        "divides by poison. The poison comes from `%p = add nuw i8 %a, 1`",
    );
}

#[test]
fn memory_that_was_never_written_is_undefined() {
    let ir = "define i1 @f() {; %m = alloca i32; %x = load i32, ptr %m; %y = add i32 %x, 1; %c = icmp eq i32 %y, 0; \
              br i1 %c, label %end, label %end; end:; ret i1 %c; }";
    check(
        ir,
        &[],
        "branches on an undefined value. It was read from the memory of `%m = alloca i32`",
    );
    check(&ir.replace("add", "and"), &[], "returned `true`");
}

#[test]
fn a_pointer_reaches_only_its_own_object() {
    let with = |address| {
        format!(
            "define i8 @f(ptr %a, ptr %b) {{; %i = ptrtoint ptr %a to i64; %j = ptrtoint ptr %b to i64; \
                 %d = sub i64 %j, %i; %p = {address}; %x = load i8, ptr %p; ret i8 %x; }}"
        )
    };
    let arguments = ["i8[1]", "i8[2]"];
    check(&with("getelementptr i8, ptr %a, i64 %d"), &arguments, "of `%a`, which has 1 byte");
    check(&with("inttoptr i64 %j to ptr"), &arguments, "returned `2`");
    check(&with("getelementptr i8, ptr %a, i64 %d"), &["i8[1, 7]", "@1+1"], "returned `7`");
}

#[test]
fn a_pointer_stays_dangling_when_its_object_is_forgotten() {
    let ir = "define ptr @g() {; %m = alloca i8; ret ptr %m; }; define void @f() {; entry:; %p = call ptr @g(); br label %more; \
              more:; %i = phi i32 [0, %entry], [%n, %more]; call ptr @g(); %n = add i32 %i, 1; %c = icmp ult i32 %n, 3000; \
              br i1 %c, label %more, label %end; end:; store i8 1, ptr %p; ret void; }";
    check(ir, &[], "long ago");
}

#[test]
fn every_limit_ends_a_run() {
    check("define void @f() {; call void @f(); ret void; }", &[], "nest too deeply");
    check("define void @f() {; call ptr @malloc(i64 -1); ret void; }", &[], "more than 16 MB");
    check(
        "@g = global [1000000000000 x i8] zeroinitializer; define ptr @f() {; ret ptr @g; }",
        &[],
        "more than 16 MB",
    );
    let repeated = |call| {
        format!("define void @f(ptr %p) {{; br label %l; l:; call i32 {call}; br label %l; }}")
    };
    check(&repeated("@puts(ptr %p)"), &[], "prints more than 256 KB");
    check(&repeated("@memset(ptr %p, i32 0, i64 1000000)"), &["i8[0; 1000000]"], "or as much work");
}

#[test]
fn what_cannot_be_run_stops_only_the_run_that_reaches_it() {
    let ir = "define i32 @f(i1 %c) {; br i1 %c, label %a, label %b; a:; %x = call i32 @llvm.x86.rdtsc(); ret i32 %x; b:; ret i32 1; }";
    check(ir, &["false"], "returned `1`");
    check(ir, &["true"], "cannot run `llvm.x86.rdtsc`");
    check("define i8 @f(i128 %a) {; %x = add i8 %a, 1; ret i8 %x; }", &[], "do not fit");
}

#[test]
fn phis_take_their_values_at_once() {
    let ir = "define i32 @f() {; e:; br label %l; l:; %a = phi i32 [1, %e], [%b, %l]; %b = phi i32 [2, %e], [%a, %l]; \
              %c = icmp eq i32 %a, 1; br i1 %c, label %l, label %x; x:; ret i32 %b; }";
    check(ir, &[], "returned `1`");
}

#[test]
fn arguments_are_filled_in_as_the_function_uses_them() {
    let ir = "define float @f(ptr %s, ptr %unused, i64 %i) {\n%f = getelementptr i8, ptr %s, i64 8\n%p = load ptr, ptr %f\n\
              %n = load i32, ptr %s\n%e = getelementptr float, ptr %p, i64 %i\n%x = load float, ptr %e\nret float %x\n}";
    let program = formats::open(ir.into()).unwrap().program(0).unwrap();
    assert_eq!(
        arguments::suggest(&program, None),
        ["{0: i32 8, 8: ptr f32[3, 1, 4, 1, 5, 2, 6; 64]}", "null", "8"]
    );
    check(ir, &["{0: i32 1, 8: ptr [0..4]}", "", "3"], "returned `3.0`");
    for wrong in ["[1", "@1", "{0 i32}", "[0..99999999999]", "\"open", &"ptr[".repeat(99), "é"] {
        assert!(start(ir, &[wrong]).is_err(), "{wrong}");
    }
}

const SUM: &str = "define i32 @f(ptr %p, i32 %n) {\ne:\nbr label %l\nl:\n%i = phi i32 [0, %e], [%j, %l]\n%k = and i32 %i, 63\n\
    %a = getelementptr i32, ptr %p, i32 %k\n%x = load i32, ptr %a\n%y = add i32 %x, %i\nstore i32 %y, ptr %a\n\
    %j = add i32 %i, 1\n%c = icmp slt i32 %j, %n\nbr i1 %c, label %l, label %x1\nx1:\nret i32 %y\n}";

#[test]
fn a_replay_is_at_each_step_what_a_plain_run_is() {
    let first = start(SUM, &["", "9000"]).unwrap();
    let mut replay = Replay::record(first.clone());
    let state = |machine: &Machine| {
        let memory = machine.memory().live().map(|(_, object)| object.writers(0..object.bytes));
        (
            machine.step(),
            machine.last(),
            machine.threads()[0].registers.clone(),
            Vec::from_iter(memory),
        )
    };
    assert_eq!(replay.end().step(), 9000 * 9 + 2);
    for step in [81_002, 5, 40_000, 39_999, 40_001, 0, 8192, 8191] {
        let mut plain = first.clone();
        plain.run_to(step);
        assert_eq!(state(replay.seek(step)), state(&plain));
    }
    let site =
        |start| first.program().operations().find(|it| it.1.of(SUM).starts_with(start)).unwrap().0;
    assert_eq!(replay.first(3..=Step::MAX, &[site("ret")], |_| true), Some(81_002));
    assert_eq!(replay.last(0..=50_000, &[site("br label")], |_| true), Some(1));
    let load = replay.last(0..=50_000, &[site("%x =")], |_| true).unwrap();
    let machine = replay.seek(load);
    let Access { object, offset, bytes, .. } = machine.accesses()[0];
    assert_eq!(machine.memory()[object].writers(offset..offset + bytes), [load - 64 * 9 + 2; 4]);
}

#[test]
fn a_warp_is_charged_by_banks_and_by_sectors() {
    let traffic = |space, bytes, stride: u64| {
        let (site, object) = (Site::default(), cranelift_entity::EntityRef::new(0));
        let access = |thread: u32| {
            let address = u64::from(thread) * stride;
            Access {
                thread,
                site,
                object,
                space,
                address,
                offset: address,
                bytes,
                writes: false,
                is_atomic: false,
            }
        };
        Traffic::of(&Vec::from_iter((0..32).map(access)), 32).unwrap()
    };
    for (bytes, stride, ways) in
        [(4, 0, 1), (1, 1, 1), (4, 8, 2), (8, 8, 1), (16, 16, 1), (8, 16, 2), (4, 132, 1)]
    {
        assert_eq!(
            traffic(Space::Shared, bytes, stride),
            Traffic::Banks { ways },
            "{bytes} by {stride}"
        );
    }
    for (stride, touched, needed) in [(0, 1, 1), (4, 4, 4), (8, 8, 4), (128, 32, 4)] {
        assert_eq!(traffic(Space::Heap, 4, stride), Traffic::Sectors { touched, needed });
    }
}
