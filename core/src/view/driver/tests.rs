use super::*;
use crate::driver::printed::{bindings, phases};
use crate::layout::Rect;

const CUDA: &str = "-O2 -c --offload-arch=sm_70 --offload-arch=sm_80 k.cu";

fn draw(text: &str, level: Level, fold: Option<Fold>) -> Picture {
    Picture::new(&[&Run::read(text)], level, fold).unwrap()
}

fn lanes(picture: &Picture) -> Vec<&str> {
    picture.lanes.iter().map(|lane| lane.title.as_str()).collect()
}

fn said(text: &str, id: usize) -> String {
    let pick = Pick { run: 0, level: Level::Actions, id };
    inspect(&Run::read(text), pick, &[]).iter().map(ToString::to_string).collect()
}

#[test]
fn two_device_lanes_meet_in_a_fatbin() {
    let picture = draw(CUDA, Level::Actions, None);
    assert_eq!(lanes(&picture), ["host · x86_64", "device · sm_70", "device · sm_80"]);
    let [left, right, fatbin] = [8, 14, 15].map(|id| &picture.cards[id]);
    assert_eq!((&*fatbin.title, &*fatbin.detail), ("15 linker", "cuda-fatbin"));
    assert_eq!(2 * fatbin.rect.x, left.rect.x + right.rect.x);
    assert_eq!(picture.jobs.len(), 6);
    assert_eq!(Run::read(CUDA).summary(), "19 actions · 6 jobs · 2 devices");
}

#[test]
fn nothing_overlaps_and_no_wire_crosses_a_card() {
    let inputs =
        ["k.cu l.cu a.c", "x.o k.hip d.s l.hip liby.a", "-fopenmp a.c b.cpp", "a.c -lm p.h"];
    let modes = ["", "-c", "-E", "-fgpu-rdc", "--offload-device-only", "-save-temps -S"];
    let drivers = ["--offload-new-driver", "--no-offload-new-driver"];
    let folds = [(false, false), (true, false), (false, true)]
        .map(|(inputs, devices)| Fold { inputs, devices });
    for (input, mode) in inputs.iter().flat_map(|input| modes.map(|mode| (input, mode))) {
        let archs = if input.contains(".hip") { ["gfx900", "gfx90a"] } else { ["sm_70", "sm_80"] };
        let archs = archs.map(|arch| format!("--offload-arch={arch}")).join(" ");
        let apple = "--target=arm64-apple-macos -arch arm64 -arch x86_64 -g";
        for extra in drivers.into_iter().chain([apple]) {
            let text = format!("{input} {mode} {archs} {extra}");
            for (level, fold) in folds.iter().flat_map(|&f| [(Level::Actions, f), (Level::Jobs, f)])
            {
                check_geometry(&draw(&text, level, Some(fold)), &text);
            }
        }
    }
}

#[track_caller]
fn check_geometry(picture: &Picture, text: &str) {
    let stretches = picture.wires.iter().flat_map(|wire| wire.windows(2));
    let stretches: Vec<Rect> = stretches
        .map(|ends| {
            let (a, b) = (ends[0], ends[1]);
            assert!((a.x == b.x && a.y < b.y) || a.y == b.y, "{text}");
            Rect { x: a.x.min(b.x), y: a.y, width: (a.x - b.x).abs(), height: b.y - a.y }
        })
        .collect();
    for (at, card) in picture.cards.iter().enumerate() {
        let others = picture.cards[..at].iter().map(|other| other.rect);
        let hit = others.chain(stretches.iter().copied()).find(|&it| it.overlaps(card.rect));
        assert_eq!(hit, None, "{} in {text}", card.title);
    }
}

#[test]
fn twenty_inputs_on_eight_architectures_fold_to_two_lanes() {
    let files: String = (0..20).map(|number| format!(" k{number}.cu")).collect();
    let text = format!("--offload-arch=sm_52,sm_60,sm_61,sm_70,sm_75,sm_80,sm_86,sm_90{files}");
    let picture = draw(&text, Level::Actions, None);
    assert_eq!(lanes(&picture), ["host · x86_64", "8 devices · sm_52 … sm_90"]);
    assert_eq!((picture.cards.len(), &*picture.cards[0].detail), (14, "k0.cu +19"));
    assert_eq!(picture.cards[3].members.len(), 160);
    assert_eq!(draw(&text, Level::Jobs, None).cards.len(), 5);
    assert_eq!(draw(&text, Level::Actions, Some(Fold::default())).lanes.len(), 180);
}

#[test]
fn a_flag_is_linked_to_the_actions_that_it_causes() {
    let picture = draw(CUDA, Level::Actions, None);
    let lit = |flag: &str| -> Vec<usize> {
        let causes = |card: &&Card| card.causes.iter().any(|span| span.of(CUDA) == flag);
        picture.cards.iter().filter(causes).map(|card| card.pick.id).collect()
    };
    assert_eq!(lit("--offload-arch=sm_80"), [9, 10, 11, 12, 13, 14]);
    assert_eq!(lit("-O2"), [0usize; 0]);
    assert!(lit("-c").contains(&18));
}

#[test]
fn a_comparison_marks_what_only_one_side_has() {
    let new = Run::read("-c k.hip --offload-new-driver");
    let old = Run::read(&format!("-c k.hip --offload-new-driver {}", variation(&new)));
    let picture = Picture::new(&[&old, &new], Level::Actions, None).unwrap();
    let only = |change| -> Vec<&str> {
        picture.cards.iter().filter(|it| it.change == change).map(|it| &*it.title).collect()
    };
    assert!(only(Change::Removed).contains(&"10 linker"));
    assert!(only(Change::Added).contains(&"8 offload-packager"));
    assert!(
        picture.cards.iter().all(|it| !it.title.contains("compiler") || it.change == Change::Same)
    );
    check_geometry(&picture, "two runs");
}

#[test]
fn an_action_tells_why_it_is_there_and_how_it_runs() {
    let story = said(CUDA, 12);
    for sentence in [
        "12 backend · device-cuda · sm_80",
        "turns it into PTX",
        "`--offload-arch=sm_80` adds one device pipeline",
        "One `clang -cc1` job with 10 and 11.",
        "The assembler is a separate tool, so 12 and 13 are separate jobs.",
    ] {
        assert!(story.contains(sentence), "{story}");
    }
    assert!(said("-c a.c -save-temps", 2).contains("`-save-temps` keeps every phase's output"));
}

#[test]
fn clang_has_the_last_word() {
    let printed = phases::write(&Run::read(CUDA).graph);
    let agreed = Run::read(CUDA).checked("clang 21", &printed);
    assert_eq!((agreed.origin, agreed.jobs.len()), (Origin::Agreed("clang 21".into()), 6));
    for other in ["-c a.c", "-fbogus"] {
        let differs = Run::read(other).checked("clang 30", &printed);
        assert_eq!(differs.origin, Origin::Differs("clang 30".into()));
        assert_eq!((differs.graph.actions.len(), differs.problems.len()), (19, 0));
    }
    let refused = Run::read(CUDA).checked("clang 4", "clang: error: no such GPU");
    assert!(refused.is_empty() && refused.problems[0].message == "no such GPU");
}

#[test]
fn pasted_output_gets_lanes_too() {
    let run = Run::read(CUDA);
    let picture = draw(&phases::write(&run.graph), Level::Jobs, None);
    assert_eq!(lanes(&picture), ["host · x86_64", "device · sm_70", "device · sm_80"]);
    let picture = draw(&bindings::write(&run.jobs), Level::Actions, None);
    assert_eq!(lanes(&picture), ["device · sm_70", "device · sm_80", "host"]);
}

#[test]
fn commands_are_told_from_code() {
    for text in [
        "[1/2] ccache clang++ -c a.cpp",
        "/usr/bin/cc -O2 \\\n  -c a.c\n",
        "+- 0: input, \"a.c\", c",
        "[{\"file\": \"a.c\", \"command\": \"cc a.c\"}]",
    ] {
        assert!(recognises(text), "{text}");
    }
    for text in
        ["// clang -O2 a.c\nint a;", "int f() { cc -= 1; }", "; RUN: clang -S\n@a = global i8 0"]
    {
        assert!(!recognises(text), "{text}");
    }
    let log = choices("cc -c a.c -o a.o\nmake: don't know\nc++ -c b.cpp\n").unwrap();
    let log: Vec<_> = log.iter().map(|entry| (&*entry.file, &*entry.command)).collect();
    assert_eq!(log, [("a.c", "cc -c a.c -o a.o"), ("b.cpp", "c++ -c b.cpp")]);
}

#[test]
fn any_mix_of_arguments_can_be_drawn_and_explained() {
    const WORDS: &str = "k.cu k.hip z.hipi a.c d.s f.ll p.h m.cppm x.o -lm - -c -S -E -M \
        -fsyntax-only --analyze -emit-llvm -emit-ast -flto -foffload-lto -save-temps -fgpu-rdc \
        -fopenmp -fopenmp-targets=x86_64 --hip-link --offload-arch=sm_70,sm_80 \
        --offload-arch=gfx90a --offload-arch=gfx900 --offload-new-driver --no-offload-new-driver \
        --offload-device-only --offload-host-only --gpu-bundle-output --no-gpu-bundle-output \
        -fhip-emit-relocatable --target=arm64-apple-macos -g --verify-debug-info --precompile";
    let words: Vec<&str> = WORDS.split(' ').collect();
    let lines = proptest::collection::vec(proptest::sample::select(words), 1..9);
    let outcome = proptest::test_runner::TestRunner::new(crate::graph::random::seeded(500)).run(
        &lines,
        |line| {
            let text = line.join(" ");
            let run = Run::read(&text);
            for level in [Level::Actions, Level::Jobs] {
                let picture = Picture::new(&[&run], level, None).unwrap();
                check_geometry(&picture, &text);
                assert!(
                    picture.cards.iter().all(|it| !inspect(&run, it.pick, &it.members).is_empty())
                );
            }
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn a_flag_that_alone_makes_a_build_hip_causes_its_device_steps() {
    let (flags, quiet) = Run::read("-fgpu-rdc --hip-link a.o -O2").flags();
    let named: Vec<_> = flags.iter().map(|flag| &*flag.text).collect();
    assert_eq!((named, quiet), (vec!["-fgpu-rdc", "--hip-link", "a.o"], 1));
}
