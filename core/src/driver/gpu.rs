//! The GPUs that clang 21 knows.

use super::Name;

const NVIDIA: &str = "20 21 30 32 35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90 90a 100 100a \
    101 101a 120 120a";
/// AMD's processors, by the features that a target ID may turn on or off.
const AMD: [(&str, &[&str]); 3] = [
    ("906 908 90a 942 950 9-4-generic", &["sramecc", "xnack"]),
    ("801 810 900 902 904 909 90c 1010 1011 1012 1013 9-generic 10-1-generic", &["xnack"]),
    (
        "600 601 602 700 701 702 703 704 705 802 803 805 1030 1031 1032 1033 1034 1035 1036 1100 \
        1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 10-3-generic 11-generic 12-generic",
        &[],
    ),
];

/// AMD's portable target, for which code stays SPIR-V until it is loaded.
pub const AMD_SPIRV: &str = "amdgcnspirv";

/// Who makes a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Nvidia,
}

impl Vendor {
    /// The maker of the processor that an `--offload-arch` value names.
    pub fn of(arch: &str) -> Option<Self> {
        let is_nvidias = |model| NVIDIA.split(' ').any(|known| known == model);
        if arch.strip_prefix("sm_").is_some_and(is_nvidias) {
            return Some(Self::Nvidia);
        }
        features(processor(arch)).map(|_| Self::Amd)
    }
}

fn processor(id: &str) -> &str {
    id.split(':').next().unwrap_or(id)
}

fn features(processor: &str) -> Option<&'static [&'static str]> {
    if processor == AMD_SPIRV {
        return Some(&[]);
    }
    let model = processor.strip_prefix("gfx")?;
    let family = AMD.iter().find(|(models, _)| models.split(' ').any(|known| known == model));
    family.map(|&(_, features)| features)
}

/// The features that a target ID sets, without their signs.
fn named_features(id: &str) -> impl Iterator<Item = &str> {
    id.split(':').skip(1).map(|setting| setting.trim_end_matches(['+', '-']))
}

/// An AMD target ID, such as `gfx90a:xnack+`, with its features in order. None if it sets a
/// feature twice, without a sign, or that the processor lacks.
pub fn canonical_id(id: &str) -> Option<Name> {
    let mut canonical = processor(id).to_owned();
    for feature in features(processor(id))? {
        let sets = |setting: &&str| matches!(setting.strip_prefix(feature), Some("+" | "-"));
        if let Some(setting) = id.split(':').find(sets) {
            canonical = canonical + ":" + setting;
        }
    }
    (canonical.len() == id.len()).then(|| canonical.into())
}

/// Whether the runtime could not choose between two target IDs: they are for one processor, and
/// one sets a feature that the other leaves open.
pub fn conflict(one: &str, other: &str) -> bool {
    processor(one) == processor(other) && !named_features(one).eq(named_features(other))
}
