//! The functions of the maths library, by their names in C.

use std::f64::consts::PI;

use super::action::{FloatOp, MathsFunction};

impl FloatOp {
    /// What `modf` returns.
    pub const FRACTION: Self = Self::Maths(&function("modf", |x, _| libm::modf(x).0));
    /// What `frexp` returns, and what it stores.
    pub const MANTISSA: Self = Self::Maths(&function("frexp", |x, _| libm::frexp(x).0));
    pub const EXPONENT: Self = Self::Maths(&function("frexp", |x, _| libm::frexp(x).1.into()));

    /// The function that C has this name for, in its form for doubles.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "fabs" => Self::Absolute,
            "copysign" => Self::CopySign,
            "fmod" => Self::Remainder,
            "fma" => Self::MultiplyAdd,
            "fmin" => Self::MinimumNumber,
            "fmax" => Self::MaximumNumber,
            "rint" | "nearbyint" => Self::named("roundeven")?,
            _ => Self::Maths(FUNCTIONS.iter().find(|function| function.name == name)?),
        })
    }
}

const fn function(name: &'static str, compute: fn(f64, f64) -> f64) -> MathsFunction {
    MathsFunction { name, compute }
}

static FUNCTIONS: &[MathsFunction] = &[
    function("floor", |x, _| x.floor()),
    function("ceil", |x, _| x.ceil()),
    function("trunc", |x, _| x.trunc()),
    function("round", |x, _| x.round()),
    function("roundeven", |x, _| x.round_ties_even()),
    function("sqrt", |x, _| x.sqrt()),
    function("rsqrt", |x, _| x.sqrt().recip()),
    function("cbrt", |x, _| x.cbrt()),
    function("hypot", f64::hypot),
    function("pow", f64::powf),
    function("ldexp", |x, y| libm::ldexp(x, y as i32)),
    function("remainder", libm::remainder),
    function("fdim", libm::fdim),
    function("exp", |x, _| x.exp()),
    function("exp2", |x, _| x.exp2()),
    function("exp10", |x, _| 10_f64.powf(x)),
    function("expm1", |x, _| x.exp_m1()),
    function("log", |x, _| x.ln()),
    function("log2", |x, _| x.log2()),
    function("log10", |x, _| x.log10()),
    function("log1p", |x, _| x.ln_1p()),
    function("sin", |x, _| x.sin()),
    function("cos", |x, _| x.cos()),
    function("tan", |x, _| x.tan()),
    function("sinpi", |x, _| (x * PI).sin()),
    function("cospi", |x, _| (x * PI).cos()),
    function("asin", |x, _| x.asin()),
    function("acos", |x, _| x.acos()),
    function("atan", |x, _| x.atan()),
    function("atan2", f64::atan2),
    function("sinh", |x, _| x.sinh()),
    function("cosh", |x, _| x.cosh()),
    function("tanh", |x, _| x.tanh()),
    function("asinh", |x, _| libm::asinh(x)),
    function("acosh", |x, _| libm::acosh(x)),
    function("atanh", |x, _| libm::atanh(x)),
    function("erf", |x, _| libm::erf(x)),
    function("erfc", |x, _| libm::erfc(x)),
    function("tgamma", |x, _| libm::tgamma(x)),
    function("lgamma", |x, _| libm::lgamma(x)),
];
