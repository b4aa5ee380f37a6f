//! Checks the names that a scene uses. The page shows a default in place of one that it does not
//! know, so without this a misspelling would go unnoticed.

use super::Scene;
use super::directive::{Directive, DirectiveKey};
use super::error::{AuditError, LessonError, UnknownName};
use crate::settings::{self, Values};
use crate::shader::{self, ENTRY, OPTIMISE, STAGE, STAGES, VALIDATE};
use crate::workspace::{Compilation, File, Language, OutputKind, View};

impl Scene {
    /// The errors in its views, options and settings, which need no compiler to find.
    pub(super) fn check_directives(&self) -> impl Iterator<Item = LessonError<AuditError>> {
        self.directives.iter().filter_map(|directive| {
            Some(LessonError::new(directive.line, self.check_directive(directive).err()?))
        })
    }

    fn check_directive(&self, directive: &Directive) -> Result<(), AuditError> {
        let language = self.input.language;
        let (name, value) = directive.name_and_value();
        match directive.key {
            DirectiveKey::View if !directive.value.is_empty() => {
                let views = View::ALL.into_iter().filter(|view| view.applies_to(language));
                Ok(UnknownName::check("view", &directive.value, views.map(View::id))?)
            }
            DirectiveKey::Option => check_option(language, name, value),
            DirectiveKey::Set => self.check_setting(name, value),
            _ => Ok(()),
        }
    }

    fn check_setting(&self, key: &str, value: &str) -> Result<(), AuditError> {
        let Some(valid) = settings::values(key) else {
            let keys = settings::table().into_iter().map(|(key, _)| key);
            return Err(UnknownName::new("setting", key, keys).into());
        };
        if value.is_empty() {
            return Ok(());
        }
        if !valid.contains(value) {
            return Err(AuditError::BadValue { key: key.into(), value: value.into(), valid });
        }
        if key == File::SETTING {
            UnknownName::check("file", value, self.input.files.iter().map(|file| &file.name))?;
        }
        Ok(())
    }

    /// Checks that the compiler made the module that it shows.
    pub(super) fn check_output(
        &self,
        compilation: Option<&Compilation>,
    ) -> Result<(), LessonError<AuditError>> {
        let Some(name) = &self.focus.text else { return Ok(()) };
        let modules = compilation.into_iter().flat_map(|it| it.outputs_of(OutputKind::Ir));
        UnknownName::check("output", name, modules.map(|output| &output.name))
            .map_err(|cause| LessonError::new(self.line_of(DirectiveKey::Output), cause))
    }

    /// Checks that each function that it names is among the module's `symbols`.
    pub(super) fn check_functions(&self, symbols: &[&str]) -> Result<(), LessonError<AuditError>> {
        let shown = self.focus.function.as_deref();
        let shown = shown.map(|name| (self.line_of(DirectiveKey::Function), name));
        let settings = self.directives.iter().filter(|it| it.key == DirectiveKey::Set);
        let folded = settings
            .filter_map(|it| Some((it.line, settings::function_of_folds(it.name_and_value().0)?)));
        shown.into_iter().chain(folded).try_for_each(|(line, name)| {
            UnknownName::check("function", name, symbols.iter().copied())
                .map_err(|cause| LessonError::new(line, cause))
        })
    }
}

fn check_option(language: Language, name: &str, value: &str) -> Result<(), AuditError> {
    let options: &[&str] = match language {
        Language::Glsl => &[STAGE, OPTIMISE],
        Language::Hlsl => &[STAGE, ENTRY, OPTIMISE],
        Language::Wgsl => &[ENTRY, OPTIMISE],
        Language::OpenCl => &[OPTIMISE],
        Language::Spirv => &[VALIDATE],
        _ => &[],
    };
    UnknownName::check("option", name, options.iter().copied())?;
    if name == STAGE && !value.is_empty() && shader::Stage::named(value).is_none() {
        let valid = Values::OneOf(STAGES.iter().map(|stage| stage.id).collect());
        return Err(AuditError::BadValue { key: name.into(), value: value.into(), valid });
    }
    Ok(())
}
