//! `cutaway disassemble` beside `spirv-dis`, on a large module that glslang makes.

use std::fs;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::race;
use crate::project::{command, cutaway, output, target};

/// Disassembling a module of several megabytes, beside spirv-dis
#[derive(clap::Args)]
pub struct Spirv {
    /// How many functions the module has, of about 2 KB each
    #[arg(long, default_value_t = 2500)]
    functions: usize,
}

impl Spirv {
    pub fn run(self) -> Result<()> {
        let (source, module) = (target().join("large.comp"), target().join("large.spv"));
        fs::write(&source, shader(self.functions))?;
        output(command("glslang").arg("-V").arg(&source).arg("-o").arg(&module))?;
        println!("{:.1} MB of SPIR-V", fs::metadata(&module)?.len() as f64 / 1e6);
        let cutaway = cutaway()?;
        for flags in [&[][..], &["--raw-id"]] {
            let (mut ours, mut peer) = (command(&cutaway), command("spirv-dis"));
            ours.arg("disassemble").args(flags).arg(&module).stdout(Stdio::piped());
            peer.args(flags).arg(&module).stdout(Stdio::piped());
            ensure!(output(&mut ours)? == output(&mut peer)?, "the two listings differ");
            let (ours, peer) = race(9, || output(&mut ours), || output(&mut peer))?;
            let (name, ratio) = (flags.first().unwrap_or(&"friendly names"), peer / ours);
            println!("{name}: {ours:.3} s, spirv-dis {peer:.3} s, {ratio:.1} times as fast");
        }
        Ok(())
    }
}

/// Functions with loops, branches, buffer accesses and constants of their own.
fn shader(functions: usize) -> String {
    let function = |n| {
        format!(
            "vec4 f{n}(vec4 colour, int count) {{
                vec4 sum = vec4({n}.25);
                for (int i = 0; i < count; i++) {{
                    vec4 texel = data[i + {n}];
                    if (dot(texel.xyz, colour.xyz) > 0.{n}) sum += normalize(texel) * colour;
                    else sum = mix(sum, texel.wzyx, fract(colour.a * {n}.5));
                    data[i].xy = clamp(sum.zw - texel.xy, -colour.x, colour.y);
                }}
                return sum / max(length(sum), 1.0);
            }}\n"
        )
    };
    let call = |n| format!("colour = f{n}(colour, {n});\n");
    format!(
        "#version 450\nlayout(binding = 0) buffer Data {{ vec4 data[]; }};\n{}\
        void main() {{ vec4 colour = data[0];\n{}}}\n",
        (0..functions).map(function).collect::<String>(),
        (0..functions).map(call).collect::<String>(),
    )
}
