//! Each expression is compiled twice: with constants, which glslang folds by itself, and with
//! variables, which the interpreter has to compute with.

use std::fmt::Write;

use super::{contents, is_near, launch, with_glslang};
use crate::support::run;

const VALUES: &str = "
    Q float x = 2.75; Q float y = -1.5; Q float h = 0.375; Q double d = -7.25lf;
    Q int i = -77; Q int j = 5; Q uint u = 0xf0000312u; Q uint k = 13u; Q bool t = true;
    Q vec3 a = vec3(1, -2, 3); Q vec3 b = vec3(0.5, 4, -1); Q vec4 c = vec4(-0.3, 0.26, 1.5, 0.9);
    Q ivec3 n = ivec3(-4, 0, 9); Q mat3 m = mat3(2, 1, 0, -1, 3, 5, 4, 0.5, 1);
    Q mat2x3 w = mat2x3(1, 2, 3, -4, 5, 6); Q float list[3] = float[](7, 8, 9);";

const FOLDED: &[&str] = &[
    "x + y; x - y; x * y; x / y; -x; mod(x, y); mod(y, x); d * d / 3; a * x; a / b",
    "i + j; i - j; i * j; i / j; -i % j; -i; u / k; u % k; i >> j; u >> k; i << j; ~i; i & j; i | j; i ^ j",
    "i < j; i <= j; i > j; i >= j; u < k; u <= k; u > k; u >= k; i == j; i != j; !t; t ^^ t; t == t",
    "x < y; x <= y; x > y; x >= y; x == y; x != y; a == b; isnan(x); isinf(x); t ? a : b",
    "any(lessThan(a, b)); all(lessThan(a, b)); not(equal(n, ivec3(0))); mix(a, b, lessThan(a, b))",
    "int(y); uint(x); float(i); float(u) / 1e9; float(d); bool(j); a.zxy; vec4(a.xy, b.yz); a[j - 3]; list[j - 4]",
    "sin(x); cos(x); tan(x); asin(h); acos(h); atan(x); atan(y, x); radians(x); degrees(x)",
    "pow(x, y); exp(x); log(x); exp2(x); log2(x); sqrt(x); inversesqrt(x)",
    "abs(a); abs(n); sign(a); sign(n); floor(y); ceil(y); trunc(y); round(x); roundEven(y); fract(c)",
    "min(a, b); max(a, h); min(i, j); max(i, j); min(u, k); max(u, k); clamp(a, y, x); clamp(n, -1, j); clamp(u, 1u, k)",
    "mix(a, b, h); step(h, c); smoothstep(y, x, a); length(a); distance(a, b); dot(a, b); cross(a, b); normalize(a)",
    "faceforward(a, b, a); faceforward(a, b, b); reflect(a, b); refract(normalize(a), normalize(b), h); refract(normalize(a), normalize(b), x)",
    "m * a; a * m; m * w; w * x; m + m; outerProduct(a, c); a * w; w * a.xy; m[j - 4]",
];

/// What glslang does not fold, with the value that its definition gives.
const DEFINED: &[(&str, &str)] = &[
    (
        "sinh(h); cosh(h); tanh(h)",
        "(exp(h) - exp(-h)) / 2; (exp(h) + exp(-h)) / 2; (exp(2 * h) - 1) / (exp(2 * h) + 1)",
    ),
    (
        "asinh(x); acosh(x); atanh(h)",
        "log(x + sqrt(x * x + 1)); log(x + sqrt(x * x - 1)); log((1 + h) / (1 - h)) / 2",
    ),
    (
        "determinant(m); inverse(m) * m; transpose(w)",
        "dot(m[0], cross(m[1], m[2])); mat3(1); mat3x2(1, -4, 2, 5, 3, 6)",
    ),
    ("inverse(mat4(m)) * mat4(m); inverse(mat2(m)) * mat2(m)", "mat4(1); mat2(1)"),
    (
        "fma(x, y, h); ldexp(x, j); modf(y, whole); whole; frexp(x, power); power",
        "x * y + h; x * 32; -0.5; -1; x / 4; 2",
    ),
    (
        "bitCount(u); findLSB(u); findMSB(u); findMSB(n); findLSB(n); bitfieldReverse(k)",
        "8; 1; 31; ivec3(1, -1, 3); ivec3(2, -1, 0); 0xb0000000u",
    ),
    (
        "bitfieldExtract(i, 2, j); bitfieldExtract(u, 4, 28); bitfieldExtract(i, 0, 32); bitfieldExtract(i, j, 0)",
        "(i << 25) >> 27; u >> 4; i; 0",
    ),
    ("bitfieldExtract(i, 3, j); bitfieldInsert(u, k, 8, 3)", "(i << 24) >> 27; 0xf0000512u"),
    (
        "uaddCarry(u, u, carry); carry; usubBorrow(k, u, carry); carry; (umulExtended(u, k, carry, low), carry); low",
        "u + u; 1; k - u; 1; 12; u * k",
    ),
    (
        "floatBitsToUint(y); intBitsToFloat(j << 28); packDouble2x32(unpackDouble2x32(d))",
        "0xbfc00000u; exp2(33.0); d",
    ),
    (
        "packUnorm4x8(c); packSnorm4x8(c); packHalf2x16(a.xy); packUnorm2x16(c.zy)",
        "0xe6ff4200u; 0x727f21dau; 0xc0003c00u; 0x428fffffu",
    ),
    (
        "unpackUnorm4x8(u); unpackSnorm2x16(u); unpackHalf2x16(u).y",
        "vec4(18, 3, 0, 240) / 255; vec2(786, -4096) / 32767; -8192",
    ),
];

/// A shader that writes each component of each expression.
fn shader(qualifier: &str, expressions: &str) -> String {
    let mut text = String::from(
        "#version 450\nlayout(binding = 0) buffer Out { double all_of[]; };\nint count = 0;\n",
    );
    for scalar in ["float", "double", "int", "uint", "bool"] {
        writeln!(text, "void put({scalar} it) {{ all_of[count++] = double(it); }}").unwrap();
    }
    for ty in "vec2 vec3 vec4 ivec3 bvec3 mat2 mat3 mat4 mat2x3 mat3x2 mat4x3".split(' ') {
        writeln!(
            text,
            "void put({ty} it) {{ for (int at = 0; at < it.length(); at++) put(it[at]); }}"
        )
        .unwrap();
    }
    let (values, calls) = (VALUES.replace('Q', qualifier), expressions.replace(';', "); put("));
    format!(
        "{text}void main() {{ float whole; int power; uint carry, low; {values} put({calls}); }}"
    )
}

#[test]
fn instructions_give_what_glslang_folds() {
    for (computed, constant) in FOLDED.iter().map(|&row| (row, row)).chain(DEFINED.iter().copied())
    {
        let [folded, _] = with_glslang(&shader("const", constant), "");
        let listing = run(&["disassemble", "-"], &folded).stdout;
        let main = listing.split("OpFunction ").nth(1).unwrap();
        assert!(
            !main.contains("OpExtInst") && !main.contains("OpLoad"),
            "`{constant}` is not folded"
        );
        let [computing, _] = with_glslang(&shader("", computed), "");
        let [expected, got] =
            [folded, computing].map(|module| contents(&launch(&module, &["[-99; 99]"]), 0));
        let agree = |(&got, &expected): (&f64, &f64)| {
            if expected.abs() > 1e4 { got == expected } else { is_near(got, expected) }
        };
        assert!(
            expected[0] != -99.0 && got.iter().zip(&expected).all(agree),
            "{computed}\n{got:?}\n{expected:?}"
        );
    }
}
