//! Each operation of `arith`, `math` and `index`, at the edges of its types.

use std::fmt::Write;

use super::check;

/// A program that applies operations to each pair of some numbers. In an operation, `%a` and `%b`
/// are the pair, `%d` is `%b` made fit to divide by, and `%s` to shift by. Each comes with the type
/// that it gives.
fn program(ty: &str, numbers: &[&str], prelude: &str, operations: &[(String, &str)]) -> String {
    let (count, list, mut body) = (numbers.len(), numbers.join(", "), String::new());
    for (index, (operation, result)) in operations.iter().enumerate() {
        let (names, last) = if operation.contains("_extended") { (":2", "#1") } else { ("", "") };
        writeln!(body, "%r{index}{names} = {operation}").unwrap();
        writeln!(body, "vector.print str \"{operation} \"").unwrap();
        writeln!(body, "vector.print %r{index}{last} : {result}").unwrap();
    }
    format!(
        "memref.global constant @numbers : memref<{count}x{ty}> = dense<[{list}]>
         func.func @main() {{
           %numbers = memref.get_global @numbers : memref<{count}x{ty}>
           affine.for %i = 0 to {count} {{
             affine.for %j = 0 to {count} {{
               %a = affine.load %numbers[%i] : memref<{count}x{ty}>
               %b = affine.load %numbers[%j] : memref<{count}x{ty}>
               {prelude}
               {body}
             }}
           }}
           return
         }}"
    )
}

fn each<'t>(
    names: &str,
    result: &'t str,
    write: impl Fn(&str) -> String,
) -> Vec<(String, &'t str)> {
    names.split_whitespace().map(|name| (write(name), result)).collect()
}

fn safe_operands(ty: &str) -> String {
    format!(
        "%two = arith.constant 2 : {ty}
         %seven = arith.constant 7 : {ty}
         %even = arith.shli %b, %two : {ty}
         %d = arith.ori %even, %two : {ty}
         %s = arith.andi %b, %seven : {ty}"
    )
}

const PREDICATES: &str = "eq ne slt sle sgt sge ult ule ugt uge";

#[test]
fn integers() {
    for (ty, least, greatest) in
        [("i8", "-128", "127"), ("i64", "-9223372036854775808", "9223372036854775807")]
    {
        let conversions = if ty == "i8" { "extsi extui" } else { "trunci" };
        let operations = [
            each(
                "addi subi muli andi ori xori minsi minui maxsi maxui mulsi_extended mului_extended",
                ty,
                |it| format!("arith.{it} %a, %b : {ty}"),
            ),
            each("divsi divui remsi remui ceildivsi ceildivui floordivsi", ty, |it| {
                format!("arith.{it} %a, %d : {ty}")
            }),
            each("shli shrsi shrui", ty, |it| format!("arith.{it} %a, %s : {ty}")),
            each("absi ctpop ctlz cttz", ty, |it| format!("math.{it} %a : {ty}")),
            each(PREDICATES, "i1", |it| format!("arith.cmpi {it}, %a, %b : {ty}")),
            each("addui_extended", "i1", |it| format!("arith.{it} %a, %b : {ty}, i1")),
            each(conversions, "i32", |it| format!("arith.{it} %a : {ty} to i32")),
            each("index_cast index_castui", "index", |it| format!("arith.{it} %a : {ty} to index")),
            each("sitofp uitofp", "f32", |it| format!("arith.{it} %a : {ty} to f32")),
        ];
        check(
            &program(
                ty,
                &["0", "1", "-1", "12", "-37", least, greatest],
                &safe_operands(ty),
                &operations.concat(),
            ),
            4,
        );
    }
}

#[test]
fn indices() {
    let operations = [
        each("add sub mul and or xor mins minu maxs maxu", "index", |it| {
            format!("index.{it} %a, %b")
        }),
        each("divs divu rems remu ceildivs ceildivu floordivs", "index", |it| {
            format!("index.{it} %a, %d")
        }),
        each("shl shrs shru", "index", |it| format!("index.{it} %a, %s")),
        each(PREDICATES, "i1", |it| format!("index.cmp {it}(%a, %b)")),
        each("casts castu", "i16", |it| format!("index.{it} %a : index to i16")),
        each("sizeof", "index", |it| format!("index.{it}")),
        each("-5", "index", |it| format!("index.constant {it}")),
    ];
    check(
        &program(
            "index",
            &["0", "1", "-1", "12", "-37", "70000"],
            &safe_operands("index"),
            &operations.concat(),
        ),
        4,
    );
}

#[test]
fn floats() {
    let formats = [
        ("f32", "i32", "0x7F800000", "0x7FC00000"),
        ("f64", "i64", "0x7FF0000000000000", "0x7FF8000000000000"),
    ];
    for (ty, bits, infinity, nan) in formats {
        let (resize, other) = if ty == "f32" { ("extf", "f64") } else { ("truncf", "f32") };
        let unary = "absf ceil floor round roundeven trunc sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p \
                     sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc";
        let prelude = format!(
            "%limit = arith.constant 1.0e3 : {ty} %size = math.absf %a : {ty} %small = arith.minnumf %size, %limit : {ty}"
        );
        let operations = [
            each("addf subf mulf divf remf minimumf maximumf minnumf maxnumf", ty, |it| {
                format!("arith.{it} %a, %b : {ty}")
            }),
            each("negf", ty, |it| format!("arith.{it} %a : {ty}")),
            each(unary, ty, |it| format!("math.{it} %a : {ty}")),
            each("powf atan2 copysign", ty, |it| format!("math.{it} %a, %b : {ty}")),
            each("fma", ty, |it| format!("math.{it} %a, %b, %a : {ty}")),
            each(
                "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true",
                "i1",
                |it| format!("arith.cmpf {it}, %a, %b : {ty}"),
            ),
            each("fptosi fptoui", "i16", |it| format!("arith.{it} %small : {ty} to i16")),
            each("bitcast", bits, |it| format!("arith.{it} %a : {ty} to {bits}")),
            each(resize, other, |it| format!("arith.{it} %a : {ty} to {other}")),
        ];
        check(
            &program(
                ty,
                &["0.0", "0.3", "-2.5", "7.0", "1.0e30", infinity, nan],
                &prelude,
                &operations.concat(),
            ),
            4,
        );
    }
}
