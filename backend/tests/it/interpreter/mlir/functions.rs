//! The project's own functions, which have no `main`. Each is given arguments on the command line,
//! and the same by a `main` that is written for `mlir-runner`.

use std::fmt::Write;
use std::path::Path;

use super::{GENERIC, STAGES, compiled, mlir_opt};
use crate::support::run;

/// The size of a dimension that a type leaves open.
const DYNAMIC: usize = 5;

/// A parameter's or a result's type.
struct Type<'t> {
    written: &'t str,
    element: &'t str,
    /// Those of a memref.
    sizes: Option<Vec<usize>>,
}

impl<'t> Type<'t> {
    fn list(list: &'t str) -> Vec<Self> {
        list.trim_matches(['(', ')'])
            .split(", ")
            .filter(|it| !it.is_empty())
            .map(Self::read)
            .collect()
    }

    fn read(written: &'t str) -> Self {
        let Some(inner) = written.strip_prefix("memref<") else {
            return Self { written, element: written, sizes: None };
        };
        let (sizes, element) =
            inner.trim_end_matches('>').split_at(inner.find(['f', 'i']).unwrap());
        let sizes = sizes.split_terminator('x').map(|size| size.parse().unwrap_or(DYNAMIC));
        Self { written, element, sizes: Some(sizes.collect()) }
    }

    /// The numbers of the argument at a place.
    fn contents(&self, place: usize) -> Vec<String> {
        let number = |index: usize| match (self.element, (index * 3 + place * 2 + 3) % 4) {
            ("i1", number) => (number % 2 == 0).to_string(),
            (float, number) if float.starts_with('f') => format!("{number}.5"),
            (_, number) => (number + 1).to_string(),
        };
        (0..self.sizes.iter().flatten().product()).map(number).collect()
    }

    /// Operations that define an argument, and then those that print what it points to.
    fn argument(&self, place: usize) -> [String; 2] {
        let (Self { written, element, .. }, contents) = (self, self.contents(place));
        let suffix = if *element == "i1" { String::new() } else { format!(": {element}") };
        let Some(sizes) = &self.sizes else {
            return [
                format!("%a{place} = arith.constant {} {suffix}\n", contents[0]),
                String::new(),
            ];
        };
        let (count, list) = (contents.len(), contents.join(", "));
        let (flat, vector) =
            (format!("memref<{count}x{element}>"), format!("vector<{count}x{element}>"));
        let mut before = format!(
            "%f{place} = memref.alloc() : {flat}
             %n{place} = arith.constant dense<[{list}]> : {vector}
             affine.for %i = 0 to {count} {{
               %x = vector.extract %n{place}[%i] : {element} from {vector}
               affine.store %x, %f{place}[%i] : {flat}
             }}\n"
        );
        let printing = print("%x", element);
        let after = format!(
            "affine.for %i = 0 to {count} {{ %x = affine.load %f{place}[%i] : {flat} {printing} }}\n"
        );
        let strides =
            Vec::from_iter((0..sizes.len()).map(|at| sizes[at + 1..].iter().product::<usize>()));
        let fixed = written.replace('?', &DYNAMIC.to_string());
        writeln!(before, "%v{place} = memref.reinterpret_cast %f{place} to offset: [0], sizes: {sizes:?}, strides: {strides:?} : {flat} to {fixed}").unwrap();
        writeln!(before, "%a{place} = memref.cast %v{place} : {fixed} to {written}").unwrap();
        [before, after]
    }
}

fn print(value: &str, ty: &str) -> String {
    match ty {
        "f16" => format!("{value}w = arith.extf {value} : f16 to f32 vector.print {value}w : f32"),
        _ => format!("vector.print {value} : {ty}"),
    }
}

/// A `main` that calls a function, and prints its results and its memrefs.
fn driver(name: &str, signature: &str, parameters: &[Type], results: &[Type]) -> String {
    let (before, after): (String, String) =
        parameters.iter().enumerate().map(|(place, it)| it.argument(place).into()).unzip();
    let arguments =
        Vec::from_iter((0..parameters.len()).map(|place| format!("%a{place}"))).join(", ");
    let names = if results.is_empty() { String::new() } else { format!("%r:{} =", results.len()) };
    let printing = String::from_iter(
        results
            .iter()
            .enumerate()
            .map(|(place, it)| print(&format!("%r#{place}"), it.element) + "\n"),
    );
    format!(
        "func.func @main() {{\n{before}{names} call @{name}({arguments}) : {signature}\n{printing}{after}return\n}}"
    )
}

fn numbers(output: &str) -> Vec<f64> {
    let values = output.lines().map(|line| line.split_once(" = ").map_or(line, |named| named.1));
    let words = values
        .flat_map(|line| line.split([' ', ',', '[', ']', '{', '}']))
        .filter(|word| !word.is_empty());
    words.map(|word| word.replace("true", "1").replace("false", "0").parse().unwrap()).collect()
}

/// Compares each function of a module, and says how many there were.
#[track_caller]
fn check(text: &str, forms: &[&str]) -> usize {
    let generic = mlir_opt(GENERIC, text);
    let headers = Vec::from_iter(generic.lines().filter(|line| line.contains("\"func.func\"")));
    for header in &headers {
        let (_, rest) = header.split_once("function_type = ").unwrap();
        let (signature, rest) = rest.split_once(", sym_name = \"").unwrap();
        let (name, (parameters, results)) =
            (rest.split('"').next().unwrap(), signature.split_once(" -> ").unwrap());
        let parameters = Type::list(parameters);
        let expected = numbers(&compiled(&format!(
            "{text}\n{}",
            driver(name, signature, &parameters, &Type::list(results))
        )));
        let arguments =
            parameters.iter().enumerate().map(|(place, it)| match it.contents(place).join(", ") {
                contents if it.sizes.is_some() => format!("[{contents}]"),
                number => number,
            });
        let arguments = Vec::from_iter(arguments);
        let mut command = vec!["run", "-", "--memory", "--function", name, "--"];
        command.extend(arguments.iter().map(String::as_str));
        for form in forms.iter().map(|passes| mlir_opt(passes, text)).chain([text.to_owned()]) {
            let ran = run(&command, form);
            assert_eq!(ran.status, 0, "{name}: {}", ran.stderr);
            let got = numbers(&ran.stdout);
            // The runner prints six digits.
            let is_same = |(a, b): (&f64, &f64)| {
                a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= b.abs() * 1e-5
            };
            assert!(
                got.len() == expected.len() && got.iter().zip(&expected).all(is_same),
                "{name}: {got:?} is not {expected:?}"
            );
        }
    }
    headers.len()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn the_examples_and_the_lessons() {
    let mut texts = Vec::new();
    for folder in ["examples", "lessons"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../static").join(folder);
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let text = || std::fs::read_to_string(&path).unwrap();
            match path.extension().and_then(|it| it.to_str()) {
                Some("mlir") => texts.push(text()),
                Some("md") => texts.extend(text().split("```mlir").skip(1).map(|block| {
                    block.split_once('\n').unwrap().1.split("```").next().unwrap().to_owned()
                })),
                _ => {}
            }
        }
    }
    // Only the signatures are left as they are.
    let bodies =
        format!("{} --finalize-memref-to-llvm --convert-arith-to-llvm", STAGES[..2].join(" "));
    assert!(
        texts.iter().map(|text| check(text, &[GENERIC, STAGES[0], &bodies])).sum::<usize>() >= 5
    );
}

#[test]
fn the_inputs_of_other_tests() {
    let files = ["edits/sample", "edits/twins", "memory/scenarios"];
    let count = |file: &&str| check(&read(&format!("tests/it/{file}.mlir")), &[GENERIC]);
    assert!(files.iter().map(count).sum::<usize>() >= 15);
}

/// One after another they soon give NaN, so each has a function of its own. Complex numbers cannot be run.
#[test]
fn the_named_operations_of_linalg() {
    let text = read("tests/it/linalg.mlir");
    let (aliases, body) = text.split_once("func.func").unwrap();
    let operations = body.lines().filter(|line| line.contains("linalg.") && !line.contains("%z"));
    let function = |operation: &str| {
        let names = operation.split(['(', ',', ' ']).filter_map(|word| word.strip_prefix('%'));
        let parameters =
            std::collections::BTreeSet::from_iter(names.map(|name| format!("%{name}: !{name}")));
        format!(
            "{aliases}func.func @named({}) {{\n{operation}\nreturn\n}}",
            Vec::from_iter(parameters).join(", ")
        )
    };
    assert!(
        operations.map(|operation| check(&function(operation), &[GENERIC])).sum::<usize>() > 40
    );
}
