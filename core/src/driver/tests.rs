//! The rules that need no clang to check. The backend's toolchain tests compare the rest with it.

use super::action::Class;
use super::printed::{bindings, commands, phases};
use super::reason::Rule;
use super::*;

fn planned(text: &str) -> Plan {
    plan(&CommandLine::read(text).unwrap()).unwrap()
}

#[track_caller]
fn check_jobs(text: &str, expected: &[&str]) {
    let printed = bindings::write(&planned(text).jobs.unwrap());
    let jobs: Vec<_> = printed.lines().map(|line| line.split_once(" - ").unwrap().1).collect();
    assert_eq!(jobs.iter().map(|job| job.replace('"', "")).collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check_refusal(text: &str, culprit: &str, reason: &str) {
    let refusal = CommandLine::read(text).and_then(|line| plan(&line)?.jobs).unwrap_err();
    assert_eq!(refusal.span.of(text), culprit);
    assert!(refusal.message.contains(reason), "{}", refusal.message);
}

#[test]
fn cuda_devices_meet_in_a_fatbin() {
    check_jobs(
        "-c k.cu --offload-arch=sm_80 --cuda-gpu-arch=sm_70",
        &[
            "clang, inputs: [k.cu], output: k-sm_70.s",
            "NVPTX::Assembler, inputs: [k-sm_70.s], output: k-sm_70.o",
            "clang, inputs: [k.cu], output: k-sm_80.s",
            "NVPTX::Assembler, inputs: [k-sm_80.s], output: k-sm_80.o",
            "NVPTX::Linker, inputs: [k-sm_70.o, k-sm_70.s, k-sm_80.o, k-sm_80.s], output: k.fatbin",
            "clang, inputs: [k.cu, k.fatbin], output: k.o",
        ],
    );
}

#[test]
fn a_build_log_gives_up_its_command() {
    let expected = ["clang, inputs: [../my src/a.c], output: a.o"];
    for text in [
        "[3/90] ccache /usr/bin/clang-21 -I inc -MD -MT a.o -MF a.d -o a.o -c '../my src/a.c'",
        "make[1]: Entering directory\r\ncd b && A=1 cc \\\r\n -isystem x.c -c \"../my src/a.c\"\r\n",
        r"libtool: compile:  gcc -include b.h -Xclang c.c -c ../my\ src/a.c >/dev/null 2>&1",
    ] {
        check_jobs(text, &expected);
    }
}

#[test]
fn the_compilers_name_counts() {
    let plan = planned("/opt/bin/aarch64-linux-gnu-clang++ -c a.c");
    assert_eq!((&*plan.host, plan.graph[0].output_name()), ("aarch64-unknown-linux-gnu", "c++"));
    assert_eq!(planned("a.c -x c++ b.c -c").graph.roots.len(), 2);
}

#[test]
fn refusals_point_at_the_culprit() {
    check_refusal("a.c -fno-such-thing", "-fno-such-thing", "unknown argument");
    check_refusal("a.c -o", "-o", "is missing");
    check_refusal("-x cobol a.c", "-x cobol", "language not recognized");
    check_refusal("k.cu l.hip", "l.hip", "mixed CUDA and HIP");
    check_refusal("k.cu --offload-arch=gfx90a", "--offload-arch=gfx90a", "unsupported CUDA gpu");
    check_refusal("k.hip --offload-arch=gfx1030:xnack+", "--offload-arch=gfx1030:xnack+", "ID");
    check_refusal("-c a.c b.c -o a.o", "-o a.o", "multiple output files");
    check_refusal("-emit-llvm a.c", "-emit-llvm", "when linking");
    check_refusal("-O2", "", "no input files");
    check_refusal(&"k.cu ".repeat(10_001), "", "too many inputs");
}

#[test]
fn only_flags_that_might_matter_are_marked() {
    let text = "-c a.c -O2 -Wall -fPIC -march=native -mllvm -x @more.rsp -fsycl -lm";
    let marked: Vec<_> = planned(text).warnings.iter().map(|w| w.span.of(text)).collect();
    assert_eq!(marked, ["@more.rsp", "-fsycl", "-lm"]);
}

#[test]
fn the_old_driver_warns_of_the_list_that_it_cuts_short() {
    let plan = planned("-c k.hip --offload-arch=gfx90a,gfx1030");
    assert!(plan.warnings[0].message.contains("only gfx90a"));
    assert!(plan.graph.actions.iter().all(|action| action.arch.as_deref() != Some("gfx1030")));
}

#[test]
fn actions_record_their_arguments() {
    let line = CommandLine::read("-O2 -c -flto k.cu --offload-arch=sm_80").unwrap();
    let graph = plan(&line).unwrap().graph;
    let backends = graph.actions.iter().filter(|action| action.class == Class::Backend);
    let reasons = backends.map(|action| {
        action.reasons.iter().map(|why| (why.rule, line.written(why.arg.unwrap()))).collect()
    });
    assert_eq!(
        reasons.collect::<Vec<Vec<_>>>(),
        [
            vec![(Rule::Device, "--offload-arch=sm_80"), (Rule::InputFile, "k.cu")],
            vec![(Rule::Lto, "-flto"), (Rule::Stop, "-c"), (Rule::InputFile, "k.cu")],
        ]
    );
}

#[test]
fn what_is_written_reads_back() {
    for text in [
        "a.c k.hip x.o -lm -fgpu-rdc --offload-arch=gfx90a:xnack+",
        "-c k.hip --offload-device-only",
        "-fopenmp --offload-arch=sm_70,gfx90a a.c",
        "-S k.cu --offload-arch=sm_70,sm_80",
        "--target=arm64-apple-macos -arch arm64 -arch x86_64 -g --verify-debug-info a.c",
    ] {
        let Plan { graph, jobs, .. } = planned(text);
        let printed = phases::write(&graph);
        let read = phases::read(&format!("$ clang {text}\r\n{}", printed.replace('\n', "\r\n")));
        let read = read.unwrap();
        assert_eq!(phases::write(&read), printed);
        let devices = |graph: &ActionGraph| -> Vec<_> {
            graph.actions.iter().map(|action| action.side.device()).collect()
        };
        assert_eq!(devices(&read), devices(&graph), "{text}");
        let printed = bindings::write(&jobs.unwrap());
        assert_eq!(bindings::write(&bindings::read(&printed).unwrap()), printed);
    }
}

#[test]
fn older_and_foreign_phases_are_read() {
    let graph = phases::read(
        "0: input, \"a.m\", objective-c\n1: migrator, {0}, remap\n2: sycl-post-link, {1}, ir",
    );
    let graph = graph.unwrap();
    assert_eq!((&graph[1].class, graph[1].output_name()), (&Class::Migrate, "remap"));
    assert_eq!((graph[2].class.name(), &graph.roots[..]), ("sycl-post-link", &[2][..]));
}

#[test]
fn broken_phases_are_pointed_at() {
    for (second, reason) in [
        ("2: compiler, {0}, ir", "action 1 is missing"),
        ("1: compiler, {1}, ir", "does not come before"),
        ("1: compiler, {0", "cannot be read"),
    ] {
        let text = format!("0: input, \"a.c\", c\n{second}");
        let refusal = phases::read(&text).unwrap_err();
        assert_eq!(refusal.span.of(&text), second);
        assert!(refusal.message.contains(reason), "{}", refusal.message);
    }
}

#[test]
fn commands_are_joined_by_their_files() {
    let jobs = commands::read(
        r#"clang version 21.1.8
 (in-process)
 "/bin/clang" "-cc1" "-triple" "nvptx64" "-main-file-name" "k.cu" "-o" "/t/k-0a1b2c.s" "src/k.cu"
 "ptxas" "--gpu-name" "sm_70" "--output-file" "/t/k.o" "/t/k-0a1b2c.s"
 "fatbinary" "--create" "/t/k.fatbin" "--image=profile=sm_70,file=/t/k.o"
 "ld" "-o" "a.out" "/lib/Scrt1.o" "/t/k.fatbin" "liby.a""#,
    );
    let jobs = jobs.unwrap();
    let shape: Vec<_> =
        jobs.iter().map(|job| (&*job.tool, job.inputs.len(), &job.needs[..])).collect();
    assert_eq!(
        shape,
        [("clang -cc1", 1, &[][..]), ("ptxas", 1, &[0]), ("fatbinary", 1, &[1]), ("ld", 2, &[2])]
    );
    assert_eq!(printed::short_name("/t/k-sm_70-0a1b2c.s"), "k-sm_70.s");
}

#[test]
fn a_database_has_commands_or_arguments() {
    let text = "\u{feff}[{\"directory\": \"/\", \"file\": \"a.c\", \"command\": \"cc -c a.c\"},\r\n\
        {\"file\": \"b c.c\", \"arguments\": [\"cc\", \"-c\", \"b c.c\"]}]";
    assert!(database::is_in(text) && !database::is_in("[1/2] cc a.c"));
    let commands: Vec<_> = database::read(text).unwrap().into_iter().map(|e| e.command).collect();
    assert_eq!(commands, ["cc -c a.c", "cc -c 'b c.c'"]);
    assert!(database::read("[{\"file\": 1}]").unwrap_err().message.contains("line 1"));
}
