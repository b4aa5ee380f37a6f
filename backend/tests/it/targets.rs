//! Every target of the picker compiles ordinary code, with headers that are true of that target.

use std::fs;
use std::process::Command;

use cutaway_core::view::targets::{DEFAULT, TARGETS, choose};
use cutaway_core::workspace::{Compilation, Extra, Input, Language};

use crate::support::server::Server;
use crate::support::{finish, run};

const FREESTANDING_C: &str = "#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
bool fits(uint64_t x, size_t n) { return x * n < INT_MAX && x < FLT_MAX && x != UINT32_MAX; }";

const FREESTANDING_CPP: &str = "#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <type_traits>
std::int64_t sum(const std::array<std::int32_t, 8> &a) { return std::accumulate(a.begin(), a.end(), 0l); }";

const HOSTED_C: &str = "#include <assert.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
int show(const char *s) { assert(s); return printf(\"%f\", sqrt(strlen(s))) + errno; }
int write_call(void) { return SYS_write; }";

const HOSTED_CPP: &str = "#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <string>
#include <vector>
void show(std::shared_ptr<std::vector<std::string>> v) { std::cout << std::max(v->at(0), v->back()); }";

#[track_caller]
fn compiled(server: &Server, language: Language, source: &str, flags: &str) -> Compilation {
    let answer = server.compile(&Input::new(language, source, flags));
    assert!(answer.succeeded && answer.diagnostics.is_empty(), "{flags}\n{}", answer.log);
    answer
}

#[test]
fn every_target_has_the_freestanding_headers() {
    let server = Server::start();
    let picked = TARGETS.iter().map(|it| it.label).chain([DEFAULT]).map(|it| choose("-O1", it));
    let typed = ["-target wasm32", "--target=thumbv7em-none-eabi", "-m32"].map(String::from);
    for flags in picked.chain(typed) {
        compiled(&server, Language::C, FREESTANDING_C, &flags);
        compiled(&server, Language::Cpp, FREESTANDING_CPP, &flags);
    }
}

/// The number of a system call shows whose headers they were.
#[test]
fn each_processor_has_its_own_libraries_and_intrinsics() {
    let server = Server::start();
    let processors = TARGETS.iter().filter(|target| !target.triple().is_gpu());
    for target in processors {
        let (write_call, intrinsics, instruction) = match target.label {
            "x86-64" => (
                1,
                "<emmintrin.h>\n__m128i f(__m128i a, __m128i b) { return _mm_avg_epu8(a, b); }",
                "pavgb",
            ),
            "AArch64" => (
                64,
                "<arm_neon.h>\nuint8x16_t f(uint8x16_t a) { return vcntq_u8(a); }",
                "cnt\tv0.16b",
            ),
            "RISC-V" => (
                64,
                "<riscv_vector.h>\nvint32m1_t f(vint32m1_t a, size_t n) { return __riscv_vmul(a, a, n); }",
                "vmul.vv",
            ),
            other => panic!("{other} needs a case"),
        };
        let flags = choose("-O1", target.label);
        let answer = compiled(&server, Language::C, HOSTED_C, &flags);
        let ir = &answer.output("ir").unwrap().text;
        assert!(ir.contains(&format!("ret i32 {write_call},")), "{ir}");
        compiled(&server, Language::Cpp, HOSTED_CPP, &flags);

        let input = Input::new(Language::C, format!("#include {intrinsics}"), flags);
        let answer = server.compile(&Extra::named("assembly ir").unwrap().request(&input));
        assert!(answer.outputs.iter().any(|it| it.text.contains(instruction)), "{answer:?}");
    }
}

#[test]
fn a_target_with_no_library_says_so() {
    let server = Server::start();
    for (language, source, flags, triple) in [
        (Language::C, HOSTED_C, choose("", "PTX"), "nvptx64-nvidia-cuda"),
        (Language::Cpp, "#include <vector>", choose("", "AMDGPU"), "amdgcn-amd-amdhsa"),
        (Language::C, HOSTED_C, "-target s390x-linux-gnu".into(), "s390x-unknown-linux-gnu"),
    ] {
        let said = server.compile(&Input::new(language, source, flags)).diagnostics;
        let expected = format!("no C or C++ library for {triple}");
        assert!(said.iter().any(|it| it.message.contains(&expected)), "{said:?}");
    }
}

#[test]
fn a_command_for_another_target_runs_as_it_is_shown() {
    let server = Server::start();
    for (label, source) in [("RISC-V", HOSTED_CPP), ("PTX", FREESTANDING_CPP)] {
        let answer = compiled(&server, Language::Cpp, source, &choose("", label));
        let (line, folder) = (&answer.output("ir").unwrap().command, tempfile::tempdir().unwrap());
        assert!(!line.contains("=/") && !line.contains("isystem/"), "{line}");
        fs::write(folder.path().join("example.cpp"), source).unwrap();
        let ran = finish(Command::new("sh").arg("-e").current_dir(&folder), line.as_bytes());
        assert!(ran.stdout.contains("\ndefine "), "{line}\n{}", ran.stderr);
    }
}

#[test]
fn the_commands_know_of_other_targets() {
    let said = run(&["doctor"], "").stdout;
    assert!(said.contains("C and C++ headers for x86-64, AArch64, RISC-V"), "{said}");
    let listed =
        run(&["passes", "-", "--", "-xc", "-O1", "-target", "aarch64-linux-gnu"], HOSTED_C);
    assert!(listed.stdout.contains("SROAPass\tshow"), "{listed:?}");
}
