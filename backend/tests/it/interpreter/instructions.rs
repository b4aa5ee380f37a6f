//! Each operation on numbers at the edges of its type, against the machine code that LLVM makes of it.
//!
//! Poison cannot be seen natively. So an operation with a promise comes with a condition that has
//! none, which says when that promise is broken.

use std::fmt::Write;
use std::rc::Rc;

use cutaway_core::formats;
use cutaway_core::interpreter::{Limits, Machine, Outcome, Start};

use super::natively;

/// In each, `T` is the type, `W` one twice as wide, and `N` the width. The first text computes `%r`
/// from `%a` and `%b`. The second computes `%p`, for poison.
const INTEGERS: &[(&str, &str)] = &[
    ("%r = add T %a, %b", ""),
    ("%r = mul T %a, %b", ""),
    (
        "%r = add nsw T %a, %b",
        "%o = call {T, i1} @llvm.sadd.with.overflow(T %a, T %b); %p = extractvalue {T, i1} %o, 1",
    ),
    ("%r = sub nuw T %a, %b", "%p = icmp ult T %a, %b"),
    (
        "%r = mul nuw T %a, %b",
        "%x = zext T %a to W; %y = zext T %b to W; %z = mul W %x, %y; %h = lshr W %z, N; %p = icmp ne W %h, 0",
    ),
    (
        "%r = mul nsw T %a, %b",
        "%x = sext T %a to W; %y = sext T %b to W; %z = mul W %x, %y; %t = trunc W %z to T; %e = sext T %t to W; %p = icmp ne W %e, %z",
    ),
    ("%r = ashr T %a, %b", "%p = icmp uge T %b, N"),
    (
        "%s = urem T %b, N; %r = shl nsw T %a, %s",
        "%x = shl T %a, %s; %y = ashr T %x, %s; %p = icmp ne T %y, %a",
    ),
    (
        "%s = urem T %b, N; %r = lshr exact T %a, %s",
        "%x = lshr T %a, %s; %y = shl T %x, %s; %p = icmp ne T %y, %a",
    ),
    ("%r = or disjoint T %a, %b", "%x = and T %a, %b; %p = icmp ne T %x, 0"),
    ("%d = or T %b, 1; %r = udiv exact T %a, %d", "%x = urem T %a, %d; %p = icmp ne T %x, 0"),
    (
        "%d = or T %b, 2; %e = and T %d, -2; %q = sdiv T %a, %e; %m = srem T %a, %e; %r = xor T %q, %m",
        "",
    ),
    (
        "%c = icmp samesign ult T %a, %b; %r = sext i1 %c to T",
        "%x = xor T %a, %b; %p = icmp slt T %x, 0",
    ),
    (
        "%t = trunc nsw T %a to i3; %r = zext i3 %t to T",
        "%x = trunc T %a to i3; %y = sext i3 %x to T; %p = icmp ne T %y, %a",
    ),
    ("%w = zext nneg T %a to W; %r = trunc W %w to T", "%p = icmp slt T %a, 0"),
    ("%r = call T @llvm.abs(T %a, i1 false)", ""),
    ("%r = call T @llvm.ctlz(T %a, i1 true)", "%p = icmp eq T %a, 0"),
    (
        "%x = call T @llvm.cttz(T %a, i1 false); %y = call T @llvm.ctpop(T %b); %r = sub T %x, %y",
        "",
    ),
    ("%r = call T @llvm.bitreverse(T %a)", ""),
    (
        "%x = call T @llvm.smax(T %a, T %b); %y = call T @llvm.umin(T %a, T %b); %r = sub T %x, %y",
        "",
    ),
    (
        "%x = call T @llvm.sadd.sat(T %a, T %b); %y = call T @llvm.usub.sat(T %a, T %b); %r = xor T %x, %y",
        "",
    ),
    (
        "%x = call T @llvm.ssub.sat(T %a, T %b); %y = call T @llvm.uadd.sat(T %a, T %b); %r = xor T %x, %y",
        "",
    ),
    (
        "%x = call T @llvm.fshl(T %a, T %b, T %b); %y = call T @llvm.fshr(T %a, T %b, T %a); %r = xor T %x, %y",
        "",
    ),
    ("%r = call T @llvm.scmp(T %a, T %b)", ""),
    ("%f = sitofp T %a to float; %r = call T @llvm.fptoui.sat(float %f)", ""),
    (
        "%f = uitofp T %a to x86_fp80; %g = fneg x86_fp80 %f; %r = call T @llvm.fptosi.sat(x86_fp80 %g)",
        "",
    ),
    (
        "%v = bitcast T %a to <N x i1>; %w = call <N x i1> @llvm.vector.reverse(<N x i1> %v); %r = bitcast <N x i1> %w to T",
        "",
    ),
];

/// These compute `%f` from the floats `%x` and `%y`, of the type `F`.
const FLOATS: &[&str] = &[
    "%f = fadd F %x, %y",
    "%f = fmul F %x, %y",
    "%f = fdiv F %x, %y",
    "%f = call F @llvm.copysign(F %x, F %y)",
    "%f = call F @llvm.floor(F %x)",
    "%c = fcmp ult F %x, %y; %f = select i1 %c, F %x, F %y",
    "%c = call i1 @llvm.is.fpclass(F %x, i32 661); %f = uitofp i1 %c to F",
];

fn edges(bits: u32) -> Vec<String> {
    let top = 1_u128 << (bits - 1);
    let noise = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835_u128 >> (128 - bits);
    [0, 1, 3, u128::from(bits) - 1, noise, top - 1, top, top | (top - 1)]
        .map(|it| it.to_string())
        .into()
}

#[derive(Default)]
struct Suite {
    /// For the native run, and for the interpreter.
    functions: [String; 2],
    calls: String,
    cases: Vec<String>,
}

impl Suite {
    /// Adds a function that prints the two halves of `%r`, and calls it with each pair of operands.
    fn add(&mut self, ty: &str, body: &str, poison: &str, operands: &[String]) {
        let name = format!("@f{}", self.cases.len());
        let print = "%l = zext T %r to i256; %lo = trunc i256 %l to i64; %u = lshr i256 %l, 64; %hi = trunc i256 %u to i64";
        let poison = if poison.is_empty() { "%p = or i1 false, false" } else { poison };
        let native = format!("{poison}; %format = select i1 %p, ptr @poison, ptr @halves");
        for (functions, format) in
            self.functions.iter_mut().zip([&native, "%format = freeze ptr @halves"])
        {
            let bits: u32 = ty[1..].parse().unwrap();
            let text = format!("{body}; {format}; {print}").replace("; ", "\n");
            let text = text
                .replace('T', ty)
                .replace('W', &format!("i{}", 2 * bits))
                .replace('N', &bits.to_string());
            let call = "call i32 (ptr, ...) @printf(ptr %format, i64 %hi, i64 %lo)";
            writeln!(
                functions,
                "define void {name}({ty} %a, {ty} %b) noinline {{\n{text}\n{call}\nret void\n}}"
            )
            .unwrap();
        }
        for (a, b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
            writeln!(self.calls, "call void {name}({ty} {a}, {ty} {b})").unwrap();
            self.cases.push(format!("{body} for {ty} {a}, {b}"));
        }
    }

    fn module(&self, index: usize) -> String {
        let head = r#"@halves = constant [9 x i8] c"%lx %lx\0A\00"
            @poison = constant [8 x i8] c"poison\0A\00"
            declare i32 @printf(ptr, ...)"#;
        format!(
            "{head}\n{}define i32 @main() {{\n{}ret i32 0\n}}",
            self.functions[index], self.calls
        )
    }

    /// What the interpreter has in `%r` at each call of `printf`, which is left out.
    fn interpreted(&self) -> Vec<String> {
        let text = self.module(1).replace("call i32 (ptr, ...) @printf", "; ");
        let module = formats::open(text.into_bytes()).unwrap();
        let program = Rc::new(module.program(module.symbols().len() - 1).unwrap());
        let start = Start::filled(&program, &[], None, Limits::INTERACTIVE);
        let (mut machine, mut lines) = (Machine::new(program.clone(), &start).unwrap(), Vec::new());
        while machine.advance() {
            if program.span(machine.last().unwrap()).of(module.text()).starts_with("%hi =") {
                let call = machine.threads()[0].calls().next_back().unwrap();
                let definitions =
                    &program.routines[call.routine].body.as_ref().unwrap().definitions;
                let [high, low] = ["%hi", "%lo"].map(|name| {
                    call.value(definitions.iter().find(|it| it.name == name).unwrap()).unwrap()[0]
                });
                lines.push(if low.mark.is_poison() {
                    "poison".into()
                } else {
                    format!("{:x} {:x}", high.bits, low.bits)
                });
            }
        }
        assert_eq!(machine.ending().unwrap().outcome, Outcome::Returned);
        lines
    }

    fn check(&self) {
        let native =
            natively("ir", &self.module(0), &["--rtlib=compiler-rt", "-lgcc_s"], &[]).stdout;
        let (native, ours) = (Vec::from_iter(native.lines()), self.interpreted());
        assert_eq!([native.len(), ours.len()], [self.cases.len(); 2]);
        let differ =
            self.cases.iter().zip(native).zip(ours).filter(|((_, native), ours)| native != ours);
        let differ = Vec::from_iter(
            differ.map(|((case, native), ours)| format!("{case}: {ours}, not {native}")),
        );
        assert!(
            differ.is_empty(),
            "{} differ:\n{}",
            differ.len(),
            differ[..differ.len().min(20)].join("\n")
        );
    }
}

#[test]
fn integers_of_any_width() {
    let mut suite = Suite::default();
    for bits in [7, 32, 64, 65, 128] {
        INTEGERS
            .iter()
            .for_each(|(body, poison)| suite.add(&format!("i{bits}"), body, poison, &edges(bits)));
    }
    suite.check();
}

#[test]
fn floats_of_every_format() {
    let doubles = [0.0, -0.0, 0.1, -2.5, 65519.0, 6e-8, 1e-40, 1e300, f64::INFINITY, f64::NAN];
    let operands = doubles.map(|double: f64| double.to_bits().to_string());
    let mut suite = Suite::default();
    for (format, bits) in
        [("half", 16), ("bfloat", 16), ("float", 32), ("x86_fp80", 80), ("fp128", 128)]
    {
        // Through a float, as the native conversion to the narrow formats goes.
        let from = |to: &str, from: &str| match bits {
            16 => format!(
                "%{to}1 = bitcast i64 {from} to double; %{to}2 = fptrunc double %{to}1 to float; %{to} = fptrunc float %{to}2 to F"
            ),
            32 => {
                format!("%{to}1 = bitcast i64 {from} to double; %{to} = fptrunc double %{to}1 to F")
            }
            _ => format!("%{to}1 = bitcast i64 {from} to double; %{to} = fpext double %{to}1 to F"),
        };
        // Both halves of the bits are folded into one word. Which NaN comes out is left open.
        let to = format!(
            "%i = bitcast F %f to i{bits}; %j = zext i{bits} %i to i256; %k = lshr i256 %j, 64; %m = xor i256 %j, %k; \
             %n = trunc i256 %m to i64; %nan = fcmp uno F %f, %f; %r = select i1 %nan, i64 1, i64 %n"
        );
        for operation in FLOATS {
            let body = format!("{}; {}; {operation}; {to}", from("x", "%a"), from("y", "%b"));
            suite.add("i64", &body.replace('F', format), "", &operands);
        }
    }
    suite.check();
}
