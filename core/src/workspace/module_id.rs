//! Which of a compile's modules is meant.

use serde::{Deserialize, Serialize};

use super::Input;

/// An IR output. It displays as that output's name, and the default is the first unit's module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ModuleId {
    /// Which of its unit's modules it is.
    pub role: ModuleRole,
    /// Its unit's [`tag`], unless that is the first unit.
    pub(super) unit: Option<String>,
}

/// What tells the modules of one unit apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ModuleRole {
    /// The host's, or the only one.
    #[default]
    Host,
    /// That of the device with this architecture.
    Device(String),
    /// What an optimiser was given.
    ToolInput,
    /// The LLVM IR that a lowered MLIR module translates to.
    Translated,
    /// What the input's chosen driver action made.
    Action,
    /// An output with this name, which another program has put into a link.
    Unknown(String),
}

impl ModuleId {
    /// The first unit's module for a device, or else for the host.
    pub fn of_device(arch: Option<&str>) -> Self {
        let arch = arch.filter(|arch| !arch.is_empty());
        arch.map_or(ModuleRole::Host, |arch| ModuleRole::Device(arch.to_owned())).into()
    }
}

impl From<ModuleRole> for ModuleId {
    fn from(role: ModuleRole) -> Self {
        Self { role, unit: None }
    }
}

impl Input {
    /// A unit's module for the same side as `like`.
    pub fn module_of(&self, unit: &str, like: &ModuleId) -> ModuleId {
        let role = match &like.role {
            ModuleRole::Action | ModuleRole::Unknown(_) => ModuleRole::Host,
            role => role.clone(),
        };
        let is_first = self.files.first().is_none_or(|first| first.name == unit);
        ModuleId { role, unit: if is_first { None } else { Some(tag(unit)) } }
    }

    /// The unit that a module is made from. If that file is gone, it is the first.
    pub fn unit_of(&self, module: &ModuleId) -> &str {
        let first = self.files.first().map_or("", |file| &file.name);
        self.find_unit(module).unwrap_or(first)
    }

    /// The unit that a module is made from, if the input has that file.
    pub fn find_unit(&self, module: &ModuleId) -> Option<&str> {
        let mut names = self.files.iter().map(|file| &*file.name);
        match &module.unit {
            // The first unit has no tag, so another file with the same one is meant before it.
            Some(unit) => names.rfind(|name| tag(name) == *unit),
            None => names.next(),
        }
    }
}

/// A unit's name as one word, since other words may follow it in the name of an extra.
fn tag(unit: &str) -> String {
    unit.replace(' ', "_")
}

#[cfg(test)]
mod tests {
    use super::super::{File, Language};
    use super::*;

    #[test]
    fn a_module_leads_back_to_its_unit() {
        let mut input = Input::new(Language::Cuda, "", "");
        input.files.push(File::new("b c.cu", ""));
        let device = ModuleId::of_device(Some("sm_70"));
        let second = input.module_of("b c.cu", &device);
        assert_eq!(second.to_string(), "ir:sm_70@b_c.cu");
        assert_eq!([&second, &device].map(|it| input.unit_of(it)), ["b c.cu", "example.cu"]);
        assert_eq!(input.module_of("example.cu", &second), device);

        input.remove("b c.cu");
        assert_eq!((input.find_unit(&second), input.unit_of(&second)), (None, "example.cu"));
    }
}
