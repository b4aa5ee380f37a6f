//! The sides of an offloading compile, each of which gives IR of its own.

use cutaway_core::driver::printed::phases;
use cutaway_core::workspace::ModuleId;

/// What one run of the front end compiles for.
#[derive(Debug, PartialEq, Eq)]
pub enum OffloadSide {
    /// There are no devices.
    Only,
    Host,
    Device(String),
}

impl OffloadSide {
    /// The flags that leave this side alone of all that the user asked for.
    pub fn flags(&self) -> Vec<String> {
        match self {
            Self::Only => Vec::new(),
            Self::Host => vec!["--offload-host-only".into()],
            Self::Device(arch) => vec![
                "--offload-device-only".into(),
                "--no-gpu-bundle-output".into(),
                "--no-offload-arch=all".into(),
                format!("--offload-arch={arch}"),
            ],
        }
    }

    pub fn is_device(&self) -> bool {
        matches!(self, Self::Device(_))
    }

    /// Its module of the first unit.
    pub fn module(&self) -> ModuleId {
        match self {
            Self::Device(arch) => ModuleId::of_device(Some(arch)),
            _ => ModuleId::default(),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Device(arch) => format!("device {arch}"),
            _ => "host".to_owned(),
        }
    }
}

/// The sides that `-ccc-print-phases` names. Devices come first, as that is where the kernels are.
pub fn sides(printed: &str) -> Vec<OffloadSide> {
    let actions = phases::read(printed).unwrap_or_default().actions;
    let mut sides = Vec::new();
    for action in actions.iter().filter(|action| action.side.device().is_some()) {
        let arch = action.arch.as_deref().filter(|arch| !arch.is_empty());
        let side = arch.map(|arch| OffloadSide::Device(arch.to_owned()));
        sides.extend(side.filter(|side| !sides.contains(side)));
    }
    if sides.is_empty() {
        return vec![OffloadSide::Only];
    }
    let has_host = actions.iter().any(|action| action.side.device().is_none());
    sides.into_iter().chain(has_host.then_some(OffloadSide::Host)).collect()
}
