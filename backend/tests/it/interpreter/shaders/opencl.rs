//! An OpenCL kernel gives what its source gives when it is compiled for this machine.

use std::process::Command;

use super::{contents, is_near};
use crate::interpreter::{natively, printed, sample};
use crate::support::run;

/// Runs the kernel's threads one after another, and has the functions of OpenCL that it calls.
const HOST: &str = r#"
#include <math.h>
#include <stdio.h>
#define kernel
#define global
#define constant const
typedef float float4 __attribute__((ext_vector_type(4)));
typedef unsigned uint;
static int me;
static int get_global_id(int axis) { return me; }
static int min(int a, int b) { return a < b ? a : b; }
static int popcount(uint a) { return __builtin_popcount(a); }
static uint rotate(uint a, uint b) { return __builtin_rotateleft32(a, b); }
static uint mul_hi(uint a, uint b) { return (unsigned long)a * b >> 32; }
static int atomic_add(int *p, int more) { return (*p += more) - more; }
static float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
static float4 vload4(int at, const float *p) { p += 4 * at; return (float4){p[0], p[1], p[2], p[3]}; }
KERNEL
int main(void) {
  float in[64], out[64] = {0};
  int total = 0;
  for (int i = 0; i < 64; i++) in[i] = i;
  for (me = 0; me < 8; me++) mixed(in, out, &total, 5);
  for (int i = 0; i < 64; i++) printf("%.9g\n", out[i]);
  printf("%d\n", total);
}"#;

#[test]
fn a_kernel_gives_what_it_gives_natively() {
    let source = std::fs::read_to_string(sample("mixed.cl")).unwrap();
    let native = natively("c", &HOST.replace("KERNEL", &source), &[], &[]).stdout;
    let expected = Vec::from_iter(native.lines().map(|line| line.parse::<f64>().unwrap()));
    let folder = tempfile::tempdir().unwrap();
    let module = folder.path().join("mixed.spv");
    for flags in
        [["--target=spirv64", "-O0"], ["--target=spirv64", "-O2"], ["--target=spirv32", "-O1"]]
    {
        printed(
            Command::new("clang")
                .args(["--no-default-config", "-c", "-o"])
                .arg(&module)
                .args(flags)
                .arg(sample("mixed.cl")),
            "",
        );
        let arguments = ["f32[0..64]", "f32[0; 64]", "i32[0]", "5"];
        let ran = run(
            &[&["run", "-", "--memory", "--block", "8", "--"], &arguments[..]].concat(),
            std::fs::read(&module).unwrap(),
        );
        let got = [contents(&ran, 1), contents(&ran, 2)].concat();
        assert!(
            got.len() == expected.len() && got.iter().zip(&expected).all(|(&a, &b)| is_near(a, b)),
            "{flags:?}\n{got:?}\n{expected:?}"
        );
    }
}
