//! `cutaway naga`: the WGSL compiler, as a command that the sandbox can run.

use std::error::Error;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ShaderStage, SourceLocation};

/// Compiles WGSL to SPIR-V
#[derive(clap::Args)]
#[command(version = "31.0")]
pub struct Naga {
    /// Writes only this entry point
    #[arg(long, value_name = "NAME")]
    entry_point: Option<String>,
    /// Gives an `override` its value
    #[arg(long = "override", value_name = "NAME=NUMBER", value_parser = assignment)]
    overrides: Vec<(String, f64)>,
    /// What an index that is out of bounds does
    #[arg(long, default_value = "unchecked")]
    bounds_checks: BoundsChecks,
    /// Counts each loop's iterations, so that it is sure to end
    #[arg(long)]
    bound_loops: bool,
    /// The minor version of SPIR-V to write [default: 3, or 4 for stages that need it]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=6))]
    spirv_minor: Option<u8>,
    input: String,
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BoundsChecks {
    Unchecked,
    Restrict,
    ReadZeroSkipWrite,
}

fn assignment(text: &str) -> anyhow::Result<(String, f64)> {
    let (name, value) = text.split_once('=').context("it has no `=`")?;
    Ok((name.into(), value.parse()?))
}

impl Naga {
    pub fn run(self) -> anyhow::Result<()> {
        let text = std::fs::read_to_string(&self.input)?;
        // Spaces take the place of a byte-order mark, so that columns stay those of the file.
        let source = &*text.replacen('\u{feff}', "   ", 1);
        let module = naga::front::wgsl::parse_str(source).map_err(|error| {
            self.refuse(
                error.location(source),
                error.message(),
                error.emit_to_string_with_path(source, &self.input),
            )
        })?;
        let validated =
            Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        let info = validated.map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn Error), |&it| it.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            let place = error.spans().last().map(|(span, _)| span.location(source));
            self.refuse(place, &message, error.emit_to_string_with_path(source, &self.input))
        })?;

        let pipeline = self.pipeline(&module)?;
        let entry = pipeline.as_ref().map(|it| (it.shader_stage, it.entry_point.as_str()));
        let overrides = self.overrides.iter().cloned().collect();
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, entry, &overrides)?;
        let words =
            spv::write_vec(&module, &info, &self.options(&module, source), pipeline.as_ref())?;
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        Ok(std::fs::write(&self.output, bytes)?)
    }

    /// Prints an error in the form that compilers share, and then naga's own picture of it.
    fn refuse(&self, at: Option<SourceLocation>, message: &str, picture: String) -> anyhow::Error {
        let place = at.map(|at| format!(":{}:{}", at.line_number, at.line_position));
        eprintln!("{}{}: error: {message}", self.input, place.unwrap_or_default());
        picture.trim_end().lines().skip(1).for_each(|line| eprintln!(" {line}"));
        anyhow!("{} does not compile", self.input)
    }

    fn pipeline(&self, module: &Module) -> anyhow::Result<Option<spv::PipelineOptions>> {
        let Some(name) = &self.entry_point else { return Ok(None) };
        let Some(entry) = module.entry_points.iter().find(|entry| entry.name == *name) else {
            bail!("there is no entry point `{name}`");
        };
        Ok(Some(spv::PipelineOptions { shader_stage: entry.stage, entry_point: name.clone() }))
    }

    fn options<'a>(&'a self, module: &Module, source_code: &'a str) -> spv::Options<'a> {
        let policy = match self.bounds_checks {
            BoundsChecks::Unchecked => BoundsCheckPolicy::Unchecked,
            BoundsChecks::Restrict => BoundsCheckPolicy::Restrict,
            BoundsChecks::ReadZeroSkipWrite => BoundsCheckPolicy::ReadZeroSkipWrite,
        };
        let (file_name, language) = (&self.input, spv::SourceLanguage::WGSL);
        let classic = [ShaderStage::Vertex, ShaderStage::Fragment, ShaderStage::Compute];
        let is_classic = module.entry_points.iter().all(|entry| classic.contains(&entry.stage));
        let usual = spv::Options::default();
        spv::Options {
            lang_version: (1, self.spirv_minor.unwrap_or(if is_classic { 3 } else { 4 })),
            flags: usual.flags | spv::WriterFlags::DEBUG,
            debug_info: Some(spv::DebugInfo { source_code, file_name, language }),
            force_loop_bounding: self.bound_loops,
            bounds_check_policies: BoundsCheckPolicies {
                index: policy,
                buffer: policy,
                image_load: policy,
                ..BoundsCheckPolicies::default()
            },
            ..usual
        }
    }
}
