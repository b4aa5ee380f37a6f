//! Code that serves every format does not ask which one it has. It asks the module what it offers
//! (`formats::Module`), or for its format's own views (`view::format`).

use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 6] = ["edit", "session", "view/graph", "view/memory", "passes", "lesson"];
const FORBIDDEN: [&str; 6] =
    ["Format::", "downcast", "spirv::", "mlir::", "SpirvModule", "MlirModule"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let product =
        paths.filter(|path| !path.file_stem().unwrap().to_string_lossy().ends_with("tests"));
    product.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn shared_code_names_no_format() {
    let mut offences = Vec::new();
    for folder in FOLDERS {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
        assert!(!files.is_empty(), "{folder}");
        for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
            for (line, number) in fs::read_to_string(file).unwrap().lines().zip(1..) {
                if FORBIDDEN.iter().any(|word| line.contains(word)) {
                    offences.push(format!("{}:{number}: {}", file.display(), line.trim()));
                }
            }
        }
    }
    assert!(offences.is_empty(), "{}", offences.join("\n"));
}
