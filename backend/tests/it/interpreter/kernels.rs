//! One block of threads, for CUDA and HIP. No GPU is at hand, so the results are held to plain
//! loops, and the costs to the formulas for a strided access.

use cutaway_core::workspace::{Input, Language};

use super::sample;
use crate::gpu::without_sdk;
use crate::support::{Ran, run};

/// The device's IR for each language, unoptimised and optimised.
fn modules(flags: &str) -> Vec<String> {
    let (server, source) = (without_sdk(), std::fs::read_to_string(sample("kernels.cu")).unwrap());
    let compile = |(language, level): (Language, &str)| {
        let compilation =
            server.compile(&Input::new(language, &source, format!("{level} {flags}")));
        let mut texts = compilation.outputs.into_iter().map(|output| output.text);
        texts.find(|text| text.contains("_kernel void @multiply")).expect("the device's IR")
    };
    [
        (Language::Cuda, "-O0"),
        (Language::Cuda, "-O2"),
        (Language::Hip, "-O0"),
        (Language::Hip, "-O2"),
    ]
    .map(compile)
    .into()
}

fn launch(ir: &str, kernel: &str, block: &str, arguments: &[&str]) -> Ran {
    run(
        &[&["run", "-", "--memory", "--function", kernel, "--block", block, "--"], arguments]
            .concat(),
        ir,
    )
}

/// The contents of the argument at an index, afterwards.
fn array(ran: &Ran, index: usize) -> Vec<f64> {
    let line = ran.stdout.lines().nth(index).unwrap_or_else(|| panic!("{ran:?}"));
    serde_json::from_str(line.split_once(" = ").unwrap().1).unwrap()
}

#[test]
fn a_tile_has_a_bank_conflict_until_it_is_padded() {
    for (padding, is_conflicting) in [("-DPADDING=0", true), ("-DPADDING=1", false)] {
        for ir in modules(padding).into_iter().skip(1).step_by(2) {
            let ran = launch(
                &ir,
                "multiply",
                "32,32",
                &["[0..1024]", "[1, 2, 3; 1024]", "[0; 1024]", "32"],
            );
            assert_eq!(ran.status, 0, "{}", ran.stderr);
            let [a, b] = [0, 1].map(|index| array(&ran, index));
            let product =
                |at: usize| (0..32).map(|k| a[at / 32 * 32 + k] * b[k * 32 + at % 32]).sum::<f64>();
            assert_eq!(array(&ran, 2), Vec::from_iter((0..1024).map(product)));
            assert_eq!(
                ran.stderr.contains("32-way bank conflict"),
                is_conflicting,
                "{}",
                ran.stderr
            );
            assert_eq!(ran.stderr.is_empty(), !is_conflicting, "{}", ran.stderr);
        }
    }
}

#[test]
fn threads_work_together() {
    for ir in modules("") {
        for (stride, ways) in [(1, 1), (2, 2), (3, 1), (12, 4), (16, 16), (33, 1), (64, 32)] {
            let ran = launch(&ir, "strided", "32", &["[0; 32]", "[0..2048]", &stride.to_string()]);
            assert_eq!(
                array(&ran, 0),
                Vec::from_iter((0..32).rev().map(|it| f64::from(it * stride)))
            );
            let conflicts = ran.stderr.matches(&format!(" {ways}-way bank conflict")).count();
            assert_eq!(
                (conflicts, ran.stderr.lines().count()),
                if ways > 1 { (2, 2) } else { (0, 0) },
                "{}",
                ran.stderr
            );
        }
        let reduce = |waits| launch(&ir, "reduce", "128", &["[5]", "[0..128]", waits]);
        let right = reduce("1");
        assert_eq!(
            (right.status, array(&right, 0)),
            (0, vec![5.0 + 127.0 * 64.0]),
            "{}",
            right.stderr
        );
        for (waits, fault) in
            [("0", "A race in"), ("2", "Only 64 of 128 threads reach the barrier")]
        {
            let wrong = reduce(waits);
            assert!(wrong.status == 1 && wrong.stderr.contains(fault), "{}", wrong.stderr);
        }
        let counted = launch(&ir, "histogram", "96", &["[0; 8]", "[1, 1, 7; 96]"]);
        assert_eq!(
            (counted.status, array(&counted, 0)),
            (0, vec![0.0, 64.0, 0.0, 0.0, 0.0, 0.0, 0.0, 32.0]),
            "{}",
            counted.stderr
        );
    }
}
