use super::*;
use crate::workspace::{File, Language};

fn input(options: &[(&str, &str)]) -> Input {
    let mut input = Input::new(Language::C, "old", "-O1");
    input.options.extend(options.iter().map(|&(key, value)| (key.into(), value.into())));
    input
}

#[test]
fn a_name_is_written_as_it_was_read() {
    for name in [
        "assembly ir",
        "assembly action",
        "passes ir:sm_70 -[a b]",
        "passes ir:gfx90a:xnack+@lib/b@2.hip f",
        "passes elsewhere f",
        "machine-passes ir f -- -O2 -- x",
        "module ir@b.c -with clang-20 -- ",
        "module ir:input",
        "module ir:llvm",
        "cost ir skylake",
        "cost ir default fixes",
        "cost ir znver4 fixes loop 3:5 a b.c",
        "phases ir",
        "headers ir",
        "verify ir",
        "uniformity ir",
        "memoryssa ir",
    ] {
        assert_eq!(Extra::named(name).unwrap().to_string(), name);
    }
    assert_eq!(["assembly", "ir:sm_70", "later ir f"].map(Extra::named), [None, None, None]);
}

#[test]
fn a_name_is_read_into_its_parts() {
    let (module, function) = (ModuleId::of_device(Some("sm_70")), "f".to_owned());
    let variant = Variant { compiler: Some("clang-20".into()), flags: "-O2".into() };
    assert_eq!(
        Extra::named("machine-passes ir:sm_70 f -with clang-20 -- -O2"),
        Some(Extra {
            want: Want::Timeline { module, function, machine: true },
            variant: Some(variant)
        })
    );
    assert_eq!(ModuleId::named(Output::INPUT), ModuleRole::ToolInput.into());
}

#[test]
fn options_become_a_request_and_back() {
    let plain = |want| CompileRequest::new(input(&[("stage", "frag")]), want);
    for (options, request) in [
        (&[][..], plain(Want::Compile)),
        (&[("extra", "verify ir")], plain(Want::Verify)),
        (&[("action", "3"), ("action-only", "true")], plain(Want::Action(3))),
        (&[("action", "3")], CompileRequest { shown_action: Some(3), ..plain(Want::Compile) }),
        (
            &[("output", "assembly")],
            CompileRequest { emit: Emit::Assembly, ..plain(Want::Compile) },
        ),
    ] {
        let sent = input(&[options, &[("stage", "frag")]].concat());
        assert_eq!(request.encode(), sent);
        assert_eq!(CompileRequest::decode(sent), Ok(request));
    }
}

#[test]
fn side_b_is_the_same_whoever_applies_it() {
    let mut both = input(&[]);
    both.files.push(File::new("example.c (B)", "new"));
    let name = "module ir -with clang-20 -- -O3";
    let request = Extra::named(name).unwrap().request(&both);
    let expected = Input::new(Language::C, "new", "-O3");
    assert_eq!(request.input, Input { compiler: Some("clang-20".into()), ..expected });
    assert_eq!(CompileRequest::decode(request.encode()).as_ref(), Ok(&request));
    assert_eq!(CompileRequest::for_extra(both, name), Ok(request));
}

#[test]
fn the_compiler_alone_can_be_changed() {
    let name = "assembly ir -with clang-20";
    let request = CompileRequest::for_extra(input(&[]), name).unwrap();
    assert_eq!(request.input, Input { compiler: Some("clang-20".into()), ..input(&[]) });
    assert_eq!((&*request.output_name(), request.has_other_flags()), (name, false));
}

#[test]
fn a_malformed_option_is_refused_with_its_right_form() {
    for (option, value, expected) in [
        ("extra", "pases ir f", "no extra `pases`; there are `passes`, `machine-passes`"),
        ("extra", "", "`uniformity`, `memoryssa`"),
        ("extra", "passes ir", "is written as `passes MODULE FUNCTION`"),
        ("extra", "assembly", "is written as `assembly MODULE`"),
        ("extra", "module ir f", "is written as `module MODULE`"),
        ("extra", "verify ir:sm_70", "is written as `verify ir`"),
        ("extra", "assembly sm_70", "`sm_70` is not the name of a module"),
        ("extra", "assembly ir:", "`ir:` is not the name of a module"),
        ("action", "-1", "must be an action's number, and is `-1`"),
        ("action-only", "true", "needs the option `action`"),
        ("output", "asm", "must be `ir` or `assembly`, and is `asm`"),
    ] {
        let message = CompileRequest::decode(input(&[(option, value)])).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
