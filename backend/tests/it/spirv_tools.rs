//! `assemble` and `disassemble` beside SPIRV-Tools, on every name in the grammar.

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::{finish, run};

const GRAMMAR: [&str; 2] = [
    include_str!("../../../core/src/formats/spirv/grammar/rspirv.txt"),
    include_str!("../../../core/src/formats/spirv/grammar/supplement.txt"),
];

/// `spirv-dis` fails on the first two. The oldest debug set lacks the next four, and a float's width
/// has to suit its encoding.
const LEFT_OUT: [&str; 7] = [
    "HostAccessINTEL",
    "InitModeALTERA",
    "FlagIsEnumClass",
    "FlagTypePassByValue",
    "FlagTypePassByReference",
    "AtomicType",
    "OpTypeFloat",
];

const NUMBERS: &str = "
%int = OpTypeInt 32 1                %one = OpConstant %int 1
%short = OpTypeInt 16 1              %c1 = OpConstant %short 0x8000
%half = OpTypeFloat 16               %c2 = OpConstant %half -6.1e-6
%double = OpTypeFloat 64             %c3 = OpConstant %double 1e17
%brain = OpTypeFloat 16 BFloat16KHR  %c4 = OpConstant %brain 3.14
%e4m3 = OpTypeFloat 8 Float8E4M3EXT  %c5 = OpConstant %e4m3 0.003
%e5m2 = OpTypeFloat 8 Float8E5M2EXT  %c6 = OpConstant %e5m2 0x1.8p+16";

/// Each table's entries, each as its name and then its operands.
type Tables = BTreeMap<&'static str, Vec<Vec<&'static str>>>;

fn tables() -> Tables {
    let (mut tables, mut current) = (Tables::new(), "");
    for line in GRAMMAR.iter().flat_map(|source| source.lines()) {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["enum" | "mask", name] => current = name,
            ["former", _] => break,
            [_, ref entry @ ..]
                if entry.first().is_some_and(|name| !LEFT_OUT.contains(name))
                    && !line.starts_with('#') =>
            {
                let entries = tables.entry(current).or_default();
                entries.retain(|earlier| earlier[0] != entry[0]);
                entries.push(entry.to_vec());
            }
            _ => {}
        }
    }
    tables
}

/// Writes a module with every instruction, and with every enumerant that some instruction takes.
struct Writer<'a> {
    tables: &'a Tables,
    /// How often each table has been drawn from.
    drawn: BTreeMap<&'static str, usize>,
    /// The line being written has an enumerant that no earlier one had.
    is_new: bool,
    lines: Vec<String>,
}

impl Writer<'_> {
    fn instruction(&mut self, start: &str, operands: &[&'static str]) {
        self.is_new = true;
        while std::mem::take(&mut self.is_new) {
            let result = format!("%r{} = ", self.lines.len());
            let has_result = operands.contains(&"R") || start.starts_with("OpExtInst ");
            let operands = self.operands(operands);
            self.lines.push(format!("{}{start} {operands}", if has_result { &result } else { "" }));
        }
    }

    fn operands(&mut self, operands: &[&'static str]) -> String {
        let each =
            operands.iter().map(|operand| self.operand(operand.trim_end_matches(['?', '*'])));
        each.collect::<Vec<_>>().join(" ")
    }

    fn operand(&mut self, kind: &'static str) -> String {
        let fixed = match kind {
            "R" => "",
            "T" => "%int",
            "i" => "%one",
            "n" | "t" => "32",
            "f" => "0.25",
            "s" => "\"OpenCL.std\"",
            "o" => "IAdd %one %one",
            "ti" => "7 %one",
            "ii" => "%one %one",
            "in" => "%one 7",
            table => {
                let (entries, drawn) = (&self.tables[table], self.drawn.entry(table).or_default());
                let entry = &entries[*drawn % entries.len()];
                *drawn += 1;
                self.is_new |= *drawn < entries.len();
                return format!("{} {}", entry[0], self.operands(&entry[1..]));
            }
        };
        fixed.into()
    }
}

fn whole_grammar() -> String {
    let tables = tables();
    let lines = vec![NUMBERS.into()];
    let mut writer = Writer { tables: &tables, drawn: BTreeMap::new(), is_new: false, lines };
    for entry in tables["Op"].iter().filter(|entry| !entry.contains(&"x")) {
        writer.instruction(entry[0], &entry[1..]);
    }
    let is_set = |name: &&&str| name.contains(['.', '_']) && !name.starts_with("Debuginfo.");
    for (number, set) in tables.keys().filter(is_set).chain([&"DebugInfo"]).enumerate() {
        let version = if set.ends_with('.') { "100" } else { "" };
        writer.lines.push(format!("%set{number} = OpExtInstImport \"{set}{version}\""));
        for entry in &tables[set] {
            writer.instruction(&format!("OpExtInst %int %set{number} {}", entry[0]), &entry[1..]);
        }
    }
    writer.lines.join("\n")
}

#[test]
fn the_whole_grammar_agrees_with_spirv_tools() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["ours.spv", "theirs.spv"].map(|name| folder.path().join(name));
    let [ours, theirs] = paths.each_ref().map(|path| path.to_str().unwrap());
    let text = whole_grammar();

    assert_eq!(run(&["assemble", "-", "-o", ours], &text).stderr, "");
    let ran = finish(Command::new("spirv-as").args(["-", "-o", theirs]), text.as_bytes());
    assert_eq!(ran.stderr, "");
    let [our_body, their_body] =
        paths.each_ref().map(|path| std::fs::read(path).unwrap().split_off(20));
    assert!(our_body == their_body, "the words differ");

    let our_text = run(&["disassemble", theirs], "").stdout;
    let their_text = finish(Command::new("spirv-dis").arg(theirs), &[]);
    assert_eq!(their_text.stderr, "");
    let pairs = our_text.lines().zip(their_text.stdout.lines());
    assert_eq!(pairs.filter(|(ours, theirs)| ours != theirs).collect::<Vec<_>>(), []);
    assert_eq!(our_text.len(), their_text.stdout.len());
}
