//! Valid functions that are dense with the things that memory dependence has rules for.

use std::fmt::Write;

const PRELUDE: &str = r#"target datalayout = "e-i64:64-n8:16:32:64"
@g = global [8 x i32] zeroinitializer
@h = global i32 0
@k = constant i64 7
declare void @any()
declare void @keep(ptr)
declare void @fill(ptr captures(none)) memory(argmem: write)
declare i32 @peek(ptr captures(none)) memory(argmem: read)
declare i32 @look() memory(read)
declare noalias ptr @fresh() memory(inaccessiblemem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"long", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!4, !2, i64 4}
!8 = !{!4, !2, i64 0}
!9 = distinct !{!9}
!10 = distinct !{!10, !9}
!11 = !{!10}
"#;

/// A seeded stream of choices.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

/// The values that an instruction may use.
#[derive(Clone)]
struct Scope {
    pointers: Vec<String>,
    integers: Vec<String>,
}

/// A module of one function for each seed.
pub fn module(seeds: impl Iterator<Item = u64>) -> String {
    seeds.fold(PRELUDE.to_owned(), |text, seed| text + &function(seed))
}

fn function(seed: u64) -> String {
    let mut dice = Dice(seed);
    let count = 2 + dice.below(5);
    // Each block goes on to the next and may also jump anywhere but the entry.
    let jumps: Vec<usize> = (0..count).map(|_| 1 + dice.below(count)).collect();
    let names = |list: &[&str]| list.iter().map(ToString::to_string).collect();
    let mut entry = Scope {
        pointers: names(&["%p", "%q", "%r", "%u", "%v", "@g", "@h", "@k"]),
        integers: names(&["%i", "%j", "0", "1", "2"]),
    };
    let (mut bodies, mut ends, mut next) = (Vec::new(), Vec::new(), 0);
    for block in 0..count {
        let mut scope = entry.clone();
        if block > 0 {
            scope.pointers.push(format!("%pp{block}"));
            scope.integers.push(format!("%pi{block}"));
        }
        let instructions = (0..dice.below(12)).map(|_| {
            next += 1;
            format!("  {}\n", instruction(&mut dice, &mut scope, &format!("%t{next}")))
        });
        bodies.push(instructions.collect::<String>());
        if block == 0 {
            entry = scope.clone();
        }
        ends.push(scope);
    }

    let mut text =
        format!("define void @f{seed}(ptr %p, ptr %q, ptr noalias %r, i64 %i, i64 %j, i1 %c) {{\n");
    for (block, body) in bodies.iter().enumerate() {
        writeln!(text, "b{block}:").unwrap();
        let sources: Vec<_> =
            (0..count).filter(|&from| from + 1 == block || jumps[from] == block).collect();
        if block == 0 {
            text += "  %u = alloca [8 x i32]\n  %v = alloca i64\n";
        } else {
            let mut phi = |of: fn(&Scope) -> &[String]| {
                let pairs = sources
                    .iter()
                    .map(|&from| format!("[ {}, %b{from} ]", recent(&mut dice, of(&ends[from]))));
                pairs.collect::<Vec<_>>().join(", ")
            };
            writeln!(text, "  %pp{block} = phi ptr {}", phi(|scope| &scope.pointers)).unwrap();
            writeln!(text, "  %pi{block} = phi i64 {}", phi(|scope| &scope.integers)).unwrap();
        }
        let jump = if jumps[block] == block + 1 {
            String::new()
        } else {
            format!("i1 %c, label %b{}, ", jumps[block])
        };
        writeln!(text, "{body}  br {jump}label %b{}", block + 1).unwrap();
    }
    text + &format!("b{count}:\n  ret void\n}}\n")
}

/// One of `values`, with the latest the likeliest.
fn recent(dice: &mut Dice, values: &[String]) -> String {
    let skipped = if dice.below(2) == 0 { values.len() - 3 } else { 0 };
    dice.pick(&values[skipped..])
}

fn instruction(dice: &mut Dice, scope: &mut Scope, name: &str) -> String {
    let [p, q] = [(); 2].map(|()| recent(dice, &scope.pointers));
    let i = recent(dice, &scope.integers);
    let ty = dice.pick(&["i8", "i32", "i32", "i64"]);
    let tags = dice.pick(&[
        "",
        "",
        "",
        ", !tbaa !5",
        ", !tbaa !6",
        ", !tbaa !7",
        ", !tbaa !8",
        ", !alias.scope !11",
        ", !noalias !11",
    ]);
    let define = |values: &mut Vec<String>, computation: String| {
        values.push(name.to_owned());
        format!("{name} = {computation}")
    };
    match dice.below(32) {
        0..7 => format!("{name} = load {ty}, ptr {p}{tags}"),
        7..13 => format!("store {ty} 0, ptr {p}{tags}"),
        13..18 => {
            let flags = dice.pick(&["", "inbounds", "inbounds nuw"]);
            define(&mut scope.pointers, format!("getelementptr {flags} {ty}, ptr {p}, i64 {i}"))
        }
        18..21 => {
            let operation = dice.pick(&[
                "add",
                "add nsw",
                "add nuw nsw",
                "shl nsw",
                "mul",
                "and",
                "or",
                "urem",
                "lshr",
            ]);
            define(&mut scope.integers, format!("{operation} i64 {i}, {}", 1 + dice.below(3)))
        }
        21 => define(&mut scope.pointers, format!("select i1 %c, ptr {p}, ptr {q}")),
        22 => define(&mut scope.pointers, format!("load ptr, ptr {p}")),
        23 => define(&mut scope.pointers, "call ptr @fresh()".to_owned()),
        24 => define(&mut scope.integers, format!("load i64, ptr {p}, align 8")),
        25 => format!("store i64 {i}, ptr {p}, align 8"),
        26 => format!("store ptr {q}, ptr {p}"),
        27 => format!("call void @llvm.memcpy.p0.p0.i64(ptr {p}, ptr {q}, i64 {i}, i1 false)"),
        28..31 => dice.pick(&[
            "call void @any()".to_owned(),
            "call void @llvm.lifetime.start.p0(i64 8, ptr %v)".to_owned(),
            format!("call void @keep(ptr {p})"),
            format!("call void @fill(ptr {p})"),
            format!("{name} = call i32 @peek(ptr {p})"),
            format!("{name} = call i32 @look()"),
        ]),
        _ => dice.pick(&[
            format!("{name} = load volatile i32, ptr {p}"),
            format!("{name} = load atomic i32, ptr {p} monotonic, align 4"),
            format!("{name} = load atomic i32, ptr {p} acquire, align 4"),
            format!("{name} = atomicrmw add ptr {p}, i32 1 monotonic"),
            format!("store atomic i32 0, ptr {p} release, align 4"),
            format!("store volatile i32 0, ptr {p}"),
            "fence release".to_owned(),
        ]),
    }
}
