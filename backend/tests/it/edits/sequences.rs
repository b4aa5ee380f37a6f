//! Random sequences of edits, over several functions and sibling regions.
//!
//! A sample is written so that no two values share a name and none is implied, and no edit can
//! confuse them. Its twin has the names that tools print: `%a$0` is `%0` there, and the definition
//! of `%i$0` has no name at all. Both get the same edits, and the real tool has to read both as the
//! same module, or refuse both.

use std::process::Command;

use cutaway_core::formats::Naming;
use cutaway_core::formats::spirv::SpirvModule;

use super::page::Page;
use crate::support::finish;
use crate::support::server::Server;

const SEQUENCES: u64 = 8;
const STEPS: usize = 6;

/// A linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }
}

fn twin(sample: &str) -> String {
    let lines = sample.lines().filter(|line| !line.starts_with("i$")).map(|line| {
        match line.split_once(" = ") {
            Some((name, rest)) if name.trim().starts_with("%i$") => format!("  {rest}\n"),
            _ => format!("{line}\n"),
        }
    });
    let text: String = lines.collect();
    let parts = text.split_inclusive('$');
    parts.map(|part| if part.ends_with('$') { &part[..part.len() - 2] } else { part }).collect()
}

/// What a shell command prints of an input that it accepts, without comments.
fn printed(command: &str, input: impl AsRef<[u8]>) -> Option<Vec<String>> {
    let ran = finish(Command::new("sh").args(["-c", command]), input.as_ref());
    let code = ran.stdout.lines().filter_map(|line| line.split(';').next());
    (ran.status == 0).then(|| code.map(|line| line.trim().to_owned()).collect())
}

/// Makes one random edit, the same on each page, and gives its label. Half of them are far moves.
fn edit(pages: &mut [Page], random: &mut Random) -> String {
    loop {
        let function = random.below(pages[0].session.module().unwrap().symbols().len());
        let [first, second, number] = [(); 3].map(|()| random.below(1 << 20));
        let is_far = random.below(2) == 0;
        let choose = |page: &mut Page| {
            let places = page.turn_to(function);
            let mut edits = page.edits(&[first, second].map(|it| places[it % places.len()]));
            edits.retain(|it| is_far == (it.label == "Move before the other"));
            let choice = edits.swap_remove(number.checked_rem(edits.len())?);
            page.set_history(choice.history);
            Some(choice.label)
        };
        let labels: Vec<_> = pages.iter_mut().map(choose).collect();
        assert!(labels.iter().all(|label| label.is_some() == labels[0].is_some()));
        if let Some(label) = &labels[0] {
            return label.clone();
        }
    }
}

/// Runs the sequences on `inputs`. After each edit, `accepts` has the real tool judge the pages,
/// and both of our verdicts on the first have to agree with it. Most broken states are undone.
fn check(inputs: &[Vec<u8>], mut accepts: impl FnMut(&mut [Page], &str) -> bool) {
    let server = Server::start();
    let (mut valid, mut broken) = (0, 0);
    for seed in 0..SEQUENCES {
        let mut random = Random(seed);
        let mut pages: Vec<Page> = inputs.iter().map(|input| Page::open(&**input)).collect();
        assert!(accepts(&mut pages, ""));
        for _ in 0..STEPS {
            let histories: Vec<_> = pages.iter().map(Page::history).collect();
            let label = edit(&mut pages, &mut random);
            let is_accepted = accepts(&mut pages, &label);
            let badges =
                if is_accepted { ["[No fault found]", "[Valid]"] } else { ["[Broken]"; 2] };
            for (server, badge) in [None, Some(&server)].into_iter().zip(badges) {
                let verdict = pages[0].verdict(server);
                assert!(verdict.contains(badge), "{label}: {verdict}\n{}", pages[0].text());
            }
            valid += u64::from(is_accepted);
            broken += u64::from(!is_accepted);
            if !is_accepted && random.below(4) > 0 {
                pages.iter_mut().zip(histories).for_each(|(page, it)| page.set_history(it));
            }
        }
    }
    assert!(valid >= SEQUENCES && broken >= SEQUENCES, "{valid} valid, {broken} broken");
}

fn check_twins(sample: &str, command: &str) {
    check(&[twin(sample).into(), sample.into()], |pages, label| {
        let [ours, plain] = [0, 1].map(|index| printed(command, pages[index].text()));
        assert_eq!(ours, plain, "{label}:\n{}", pages[0].text());
        ours.is_some()
    });
}

#[test]
fn numbered_values_of_llvm_keep_their_identity() {
    check_twins(include_str!("twins.ll"), "opt -passes=strip -S");
}

#[test]
fn values_of_sibling_regions_keep_their_identity() {
    check_twins(include_str!("twins.mlir"), "mlir-opt --mlir-disable-threading");
}

/// Every move, of which a random few would miss most pairs of names. One run reads them all.
#[test]
fn every_move_between_regions_means_the_same_in_both_twins() {
    let sample = include_str!("twins.mlir");
    let [ours, plain] = [twin(sample), sample.into()].map(|text| {
        let (mut page, mut texts) = (Page::open(text.clone()), Vec::new());
        let places = page.turn_to(0);
        for (&first, &second) in places.iter().flat_map(|a| places.iter().map(move |b| (a, b))) {
            let edits = page.edits(&[first, second]);
            if let Some(choice) = edits.into_iter().find(|it| it.label == "Move before the other") {
                let mut moved = Page::open(text.clone());
                moved.set_history(choice.history);
                texts.push(moved.text());
            }
        }
        let mut tool = Command::new("mlir-opt");
        let ran = finish(tool.arg("--split-input-file"), texts.join("// -----\n").as_bytes());
        let modules: Vec<String> = ran.stdout.split("// -----").map(str::to_owned).collect();
        assert_eq!(modules.len(), texts.len());
        (texts, modules)
    });
    assert_eq!(ours.0.len(), plain.0.len());
    assert!(ours.1.iter().filter(|module| module.contains("func.func")).count() > 50);
    for ((text, ours), plain) in ours.0.iter().zip(&ours.1).zip(&plain.1) {
        assert_eq!(ours, plain, "{text}");
    }
}

fn bytes(page: &Page) -> Vec<u8> {
    let module = page.session.module().unwrap().downcast::<SpirvModule>().unwrap();
    module.program().binary().to_words().into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The shader, with a comment in Latin-1 that no listing can show.
fn shader() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let source = [include_bytes!("sample.frag"), &b"// caf\xe9\n"[..]].concat();
    std::fs::write(folder.path().join("a.frag"), source).unwrap();
    let mut glslang = Command::new("glslang");
    glslang.args(["--target-env", "vulkan1.3", "-g", "a.frag"]).current_dir(&folder);
    assert_eq!(finish(&mut glslang, b"").status, 0);
    std::fs::read(folder.path().join("frag.spv")).unwrap()
}

/// The verdict is on our words, and here `spirv-as` makes its own of the text.
#[test]
fn a_shader_is_judged_by_vulkans_rules() {
    let command = "spirv-as - -o - | spirv-val --target-env vulkan1.4 -";
    check(&[shader()], |pages, _| printed(command, pages[0].text()).is_some());
}

/// One page keeps its naming, and the other changes it after each edit. The real tools have to find
/// the same module in both texts. Compacting gives the ids numbers that no naming affects.
#[test]
fn edits_outlast_any_change_of_naming() {
    let read = "spirv-as - -o - | spirv-opt --skip-validation --compact-ids - -o - \
        | spirv-dis --raw-id --no-header -";
    let namings = [None, Some(Naming::Friendly), Some(Naming::Raw)];
    let mut compared = 0;
    for input in [shader(), include_bytes!("sample.spvasm").into()] {
        for seed in 0..SEQUENCES / 2 {
            let mut pages = [Page::open(&*input), Page::open(&*input)];
            let mut random = Random(seed);
            for _ in 0..STEPS {
                let label = edit(&mut pages, &mut random);
                pages[1].set_naming(namings[random.below(3)]);
                assert!(bytes(&pages[0]) == bytes(&pages[1]), "{label}:\n{}", pages[1].text());
                let [kept, changed] = [0, 1].map(|index| printed(read, pages[index].text()));
                assert_eq!(kept, changed, "{label}");
                compared += u64::from(kept.is_some());
            }
        }
    }
    assert!(compared >= SEQUENCES, "{compared}");
}

#[test]
fn untouched_instructions_keep_their_words() {
    let listing = |page: &Page| printed("spirv-dis --raw-id -", bytes(page)).unwrap();
    let may_change = ["OpPhi", "OpBranch", "OpSwitch", "OpName", "OpDecorate"];
    for input in [shader(), include_bytes!("sample.spvasm").into()] {
        let (mut pages, mut random) = ([Page::open(input)], Random(1));
        let has_latin = |page: &Page| bytes(page).windows(4).any(|it| it == b"caf\xe9");
        let had_latin = has_latin(&pages[0]);
        for _ in 0..20 {
            let before = listing(&pages[0]);
            let label = edit(&mut pages, &mut random);
            let after = listing(&pages[0]);
            let mut gone: Vec<_> = before.iter().filter(|line| !after.contains(line)).collect();
            if !label.starts_with("Move") {
                gone.retain(|line| may_change.iter().all(|name| !line.contains(name)));
            }
            if label == "Erase the unreachable block" {
                assert_eq!(gone.iter().filter(|line| line.ends_with("OpLabel")).count(), 1);
            } else {
                assert!(gone.len() <= label.starts_with("Erase").into(), "{label}: {gone:?}");
            }
            assert_eq!(has_latin(&pages[0]), had_latin);
        }
    }
}
