//! The sides of an offloading compile, each of which gives IR of its own.

use cutaway_core::driver::printed::phases;

/// What one run of the front end compiles for.
#[derive(Debug, PartialEq, Eq)]
pub enum Side {
    /// There are no devices.
    Only,
    Host,
    Device(String),
}

impl Side {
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

    /// The name of its output: `ir` for the host, `ir:sm_70` for a device.
    pub fn name(&self, stem: &str) -> String {
        match self {
            Self::Device(arch) => format!("{stem}:{arch}"),
            _ => stem.to_owned(),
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
pub fn sides(printed: &str) -> Vec<Side> {
    let actions = phases::read(printed).unwrap_or_default().actions;
    let mut sides = Vec::new();
    for action in actions.iter().filter(|action| action.side.device().is_some()) {
        let arch = action.arch.as_deref().filter(|arch| !arch.is_empty());
        let side = arch.map(|arch| Side::Device(arch.to_owned()));
        sides.extend(side.filter(|side| !sides.contains(side)));
    }
    if sides.is_empty() {
        return vec![Side::Only];
    }
    let has_host = actions.iter().any(|action| action.side.device().is_none());
    sides.into_iter().chain(has_host.then_some(Side::Host)).collect()
}
