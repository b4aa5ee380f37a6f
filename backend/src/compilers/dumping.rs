//! How to make each program print its IR between passes.

/// The flags that make `program` dump what its passes change, if it is one that can.
///
/// With a function, LLVM dumps only around the passes on that one, but then the whole module: the
/// analyses need its attributes and metadata. Without, each dump is as small as it comes.
pub fn flags(program: &str, function: Option<&str>) -> Option<Vec<String>> {
    let mut llvm = vec!["-print-changed=quiet".to_owned()];
    if let Some(function) = function {
        llvm.extend(["-print-module-scope", "-print-before-pass-number=1"].map(String::from));
        llvm.push(format!("-filter-print-funcs={function}"));
    }
    let mlir = ["after-all", "after-change", "module-scope", "before-all"];
    let mlir = mlir.iter().take(if function.is_some() { 4 } else { 3 });
    Some(match program {
        "clang" => llvm.into_iter().flat_map(|flag| ["-mllvm".to_owned(), flag]).collect(),
        "opt" => llvm,
        "rustc" => llvm.iter().map(|flag| format!("-Cllvm-args={flag}")).collect(),
        "mlir-opt" => mlir.map(|flag| format!("--mlir-print-ir-{flag}")).collect(),
        "spirv-opt" => vec!["--print-all".to_owned()],
        _ => return None,
    })
}
