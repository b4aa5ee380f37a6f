//! Whether an action is built for the host or for a device, when one program has code for both.
//!
//! A device action serves exactly one programming model. A host action may serve several at once,
//! as when CUDA and OpenMP are in one file, so it has a set of them.

use super::Name;

/// A programming model that offloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OffloadKind {
    /// NVIDIA's CUDA.
    Cuda,
    /// AMD's HIP.
    Hip,
    /// OpenMP's `target` regions.
    OpenMp,
    /// SYCL, which the model only reads in clang's output.
    Sycl,
}

impl OffloadKind {
    /// All, in the order that clang names them.
    pub const ALL: [Self; 4] = [Self::Cuda, Self::Hip, Self::OpenMp, Self::Sycl];

    /// As clang writes it in prefixes.
    pub fn name(self) -> &'static str {
        ["cuda", "hip", "openmp", "sycl"][self as usize]
    }

    /// As people write it.
    pub fn title(self) -> &'static str {
        ["CUDA", "HIP", "OpenMP", "SYCL"][self as usize]
    }
}

/// A set of [`OffloadKind`]s: a host's mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OffloadKinds(u8);

impl OffloadKinds {
    /// Whether `kind` is in it.
    pub fn contains(self, kind: OffloadKind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }

    /// Whether nothing is in it.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Its members.
    pub fn iter(self) -> impl Iterator<Item = OffloadKind> {
        OffloadKind::ALL.into_iter().filter(move |&kind| self.contains(kind))
    }

    /// The members of both.
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<OffloadKind> for OffloadKinds {
    fn from_iter<T: IntoIterator<Item = OffloadKind>>(kinds: T) -> Self {
        Self(kinds.into_iter().fold(0, |mask, kind| mask | 1 << kind as u8))
    }
}

impl From<OffloadKind> for OffloadKinds {
    fn from(kind: OffloadKind) -> Self {
        Self::from_iter([kind])
    }
}

/// The host or the device that an action is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HostOrDevice {
    /// The host, of these models. With none, the action has nothing to do with offloading.
    Host(OffloadKinds),
    /// A device of this model.
    Device(OffloadKind),
}

impl Default for HostOrDevice {
    fn default() -> Self {
        Self::Host(OffloadKinds::default())
    }
}

impl HostOrDevice {
    /// The model, if this is a device.
    pub fn device(self) -> Option<OffloadKind> {
        match self {
            Self::Host(_) => None,
            Self::Device(kind) => Some(kind),
        }
    }

    /// Whether it does the host's or a device's part for this model.
    pub fn serves(self, kind: OffloadKind) -> bool {
        match self {
            Self::Host(kinds) => kinds.contains(kind),
            Self::Device(own) => own == kind,
        }
    }

    /// How clang prints it: `device-cuda`, `host-cuda-openmp`, or nothing.
    pub fn prefix(self) -> String {
        match self {
            Self::Device(kind) => format!("device-{}", kind.name()),
            Self::Host(kinds) if kinds.is_empty() => String::new(),
            Self::Host(kinds) => kinds.iter().fold("host".into(), |s, kind| s + "-" + kind.name()),
        }
    }

    /// The side that has this [`prefix`](Self::prefix).
    pub fn from_prefix(prefix: &str) -> Option<Self> {
        let kind = |name: &str| OffloadKind::ALL.into_iter().find(|kind| kind.name() == name);
        match prefix.split_once('-') {
            Some(("device", name)) => kind(name).map(Self::Device),
            Some(("host", names)) => {
                names.split('-').map(kind).collect::<Option<_>>().map(Self::Host)
            }
            _ => prefix.is_empty().then(Self::default),
        }
    }

    /// What a file's name gains so that host and devices do not overwrite each other's files:
    /// `-cuda-nvptx64-nvidia-cuda`.
    pub fn file_prefix(self, triple: &str) -> String {
        format!("-{}-{triple}", self.device().map_or("host", OffloadKind::name))
    }
}

/// The toolchain and architecture that one input of an offload action is made for, or that one
/// output of an unbundling action is meant for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OffloadTarget {
    /// The device's model, or none for the host.
    pub device: Option<OffloadKind>,
    /// The toolchain's triple.
    pub triple: Name,
    /// The bound architecture, such as `sm_80`.
    pub arch: Option<Name>,
}
