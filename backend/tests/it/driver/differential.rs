//! Generated command lines, given to the model and to clang.
//!
//! `CUTAWAY_DRIVER_SEED` and `CUTAWAY_DRIVER_COUNT` try other lines, and more of them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cutaway_core::driver::args::CommandLine;
use cutaway_core::driver::jobs::{File, Job};
use cutaway_core::driver::plan;
use cutaway_core::driver::printed::{bindings, commands, phases, short_name};

use crate::support::{Ran, build_with_llvm, finish};

/// A line takes one alternative from each slot of a family, then from each of [`ANY`].
type Slots = &'static [&'static str];

const HOSTS: &str = "--target=x86_64-linux-gnu|--target=x86_64-linux-gnu|--target=riscv64-linux-gnu\
    |-target aarch64-unknown-linux-gnu|--target=amdgcn-amd-amdhsa|-target nvptx64-nvidia-cuda";
const SIDES: &str = "|||--offload-device-only|--offload-host-only";
const DRIVERS: &str = "|--offload-new-driver|--no-offload-new-driver";
const FAMILIES: [Slots; 5] = [
    &[
        "--target=x86_64-linux-gnu|--target=arm-none-eabi|--target=x86_64-pc-windows-msvc\
         |--target=x86_64-w64-mingw32|--target=wasm32-wasi|--target=x86_64-unknown-freebsd14\
         |--target=i686-linux-gnu -m64|--target=riscv64-linux-gnu --driver-mode=g++",
        "a.c|b.cpp x.o|d.s e.S|f.ll g.bc|p.h|-x c++ a.c -x none h.i|-std=c++20 m.cppm|sub/n.x.c\
         |-std=c++20 -fmodule-header p.h|-std=c++20 -fmodule-output m.cppm|--analyze a.c",
        "||-flto|-flto=thin -ffat-lto-objects|-no-integrated-cpp|-fembed-bitcode|-lm -Wl,-z,now",
    ],
    &[
        "--target=arm64-apple-macos14|--target=x86_64-apple-darwin",
        "|-arch arm64|-arch x86_64 -arch arm64 -arch x86_64|-arch vax",
        "a.c|b.cpp d.s|x.o",
        "|-g|-g -g0|-gdwarf-4 --verify-debug-info|-fsave-optimization-record",
    ],
    &[
        HOSTS,
        "k.cu|k.cu a.c|x.o k.cu -x cuda b.cpp",
        "|--offload-arch=sm_80 --cuda-gpu-arch=sm_70|--offload-arch=sm_90a,sm_75\
         |--offload-arch=sm_60 --no-offload-arch=all|--offload-arch=sm_99",
        "||-fgpu-rdc|-foffload-lto",
        DRIVERS,
        SIDES,
    ],
    &[
        HOSTS,
        "k.hip|k.hip x.o|k.hip a.c|x.o liby.a --hip-link|d.s k.hip|-x hip a.c",
        "|--offload-arch=gfx90a:xnack+ --offload-arch=gfx1100|--offload-arch=gfx942,gfx900\
         |--offload-arch=gfx906:xnack-:sramecc+|--offload-arch=gfx908 --offload-arch=gfx908:xnack+",
        "|-fgpu-rdc|--no-gpu-bundle-output|-foffload-lto",
        DRIVERS,
        SIDES,
    ],
    &[
        HOSTS,
        "-fopenmp|-fopenmp=libomp|-fopenmp=libgomp",
        "a.c|b.cpp x.o a.c",
        "--offload-arch=gfx90a,sm_80|--offload-arch=sm_70|-fopenmp-targets=x86_64-pc-linux-gnu\
         |-fopenmp-targets=nvptx64 -Xopenmp-target=nvptx64 -march=sm_80",
        "||-foffload-lto",
        SIDES,
    ],
];
const ANY: Slots = &[
    "||-c|-c|-S|-E|-M|-fsyntax-only|-c -emit-llvm|-S -emit-llvm",
    "||||-save-temps|-o out/r|-save-temps=obj -o out/r",
    "|-O2 -Wall|-I inc -D N=4|-isystem sub -MD -MF a.d|-Xclang -fno-pch-timestamp|-fno-such-flag",
    "-nogpulib -nogpuinc",
];
const FILES: &str = "a.c b.cpp d.s e.S f.ll g.bc h.i p.h m.cppm x.o liby.a k.cu k.hip sub/n.x.c";

fn lines(mut seed: u64, count: usize) -> impl Iterator<Item = String> {
    let mut below = move |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    (0..count).map(move |number| {
        let picks = FAMILIES[number % FAMILIES.len()].iter().chain(ANY).map(|slot| {
            let alternatives: Vec<_> = slot.split('|').collect();
            alternatives[below(alternatives.len())]
        });
        picks.collect::<Vec<_>>().join(" ")
    })
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    FILES.split(' ').for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    folder
}

fn clang(folder: &Path, flag: &str, line: &str) -> Ran {
    let mut command = Command::new("clang");
    command.args(["--no-default-config", "-w", flag]).args(line.split_whitespace());
    finish(command.current_dir(folder).env("TMPDIR", folder), b"")
}

/// As they print, with temporary files by their short names.
fn printed(mut jobs: Vec<Job>) -> String {
    for file in jobs.iter_mut().flat_map(|job| job.inputs.iter_mut().chain(&mut job.outputs)) {
        match file {
            File::Path(path) if path.starts_with('/') => *path = short_name(path).into(),
            _ => {}
        }
    }
    bindings::write(&jobs)
}

#[test]
fn the_model_plans_and_refuses_as_clang_does() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let folder = folder();
    let (mut planned, mut refused) = (0, 0);
    for line in
        lines(setting("CUTAWAY_DRIVER_SEED", 1) as u64, setting("CUTAWAY_DRIVER_COUNT", 200))
    {
        let ours = CommandLine::read(&line).and_then(|line| plan(&line));
        let theirs = clang(folder.path(), "-ccc-print-phases", &line);
        assert_eq!(ours.is_ok(), theirs.status == 0, "{line}\n{}\n{ours:?}", theirs.stderr);
        let Ok(ours) = ours else {
            refused += 1;
            continue;
        };
        assert_eq!(phases::write(&ours.graph), theirs.stderr, "{line}");
        assert_eq!(phases::write(&phases::read(&theirs.stderr).unwrap()), theirs.stderr, "{line}");

        let theirs = clang(folder.path(), "-ccc-print-bindings", &line);
        let jobs = (theirs.status == 0).then(|| bindings::read(&theirs.stderr).unwrap());
        assert_eq!(ours.jobs.ok().map(printed), jobs.map(printed), "{line}");
        planned += 1;
    }
    assert!(planned > refused && refused > 0, "{planned} planned and {refused} refused");
}

#[test]
fn real_commands_are_joined_as_their_jobs_are() {
    let folder = folder();
    for line in [
        "a.c b.cpp",
        "-c k.cu --offload-arch=sm_70",
        "-c k.hip",
        "-fopenmp a.c --offload-arch=gfx90a",
    ] {
        let line = format!("--target=x86_64-linux-gnu -nogpulib -nogpuinc {line}");
        let jobs = plan(&CommandLine::read(&line).unwrap()).unwrap().jobs.unwrap();
        let real = commands::read(&clang(folder.path(), "-###", &line).stderr).unwrap();
        assert_eq!(real.len(), jobs.len(), "{line}");
        for (real, job) in real.iter().zip(&jobs) {
            // `fatbinary` is not given the PTX that its job lists.
            let is_known = real.needs.iter().all(|need| job.needs.contains(need));
            assert!(is_known && real.needs.is_empty() == job.needs.is_empty(), "{real:?}");
        }
        assert!(commands::deal(&jobs, real).unwrap().iter().all(|hand| hand.len() == 1), "{line}");
    }
}

/// With `CUTAWAY_UPDATE=1` this writes the table anew.
#[test]
fn the_option_table_is_clangs() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let program = build_with_llvm("it/driver/options.cpp", &["-l:libclang-cpp.so.21.1"]);
    let (table, path) =
        (finish(&mut Command::new(program), b"").stdout, "../core/src/driver/args/table.txt");
    if env::var_os("CUTAWAY_UPDATE").is_some() {
        fs::write(here.join(path), &table).unwrap();
    }
    assert!(table == fs::read_to_string(here.join(path)).unwrap(), "{path} is out of date");
}
