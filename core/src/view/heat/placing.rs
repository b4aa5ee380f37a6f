//! Shares each sample out among the code that it may be of.
//!
//! Without an inline stack, a sample in an inlined function could be in any of that function's
//! copies. A loop's machine code lies together, so the sample goes to the loop that has the nearest
//! sample of which there is no doubt. If the profile has no addresses, each loop gets its share of
//! such samples. Where there are none, and within a loop, LLVM's estimate decides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Fit, Match, Matcher, PartId};
use crate::heat::{Basis, Footprint, Profile, Sample};

/// All or some of a sample's weight.
pub(super) struct Placed<'a> {
    pub sample: &'a Sample,
    /// The place of its footprint in the list.
    pub host: usize,
    /// That of its part, if it has one.
    pub part: Option<usize>,
    pub weight: f64,
}

/// A footprint, and a loop of it or else all that is outside its loops.
type Region = (usize, Option<usize>);

/// The samples that can be in only one region.
#[derive(Default)]
struct Anchors {
    /// Sorted.
    offsets: Vec<u32>,
    weight: f64,
}

/// `others` names the functions that have a body and are not among the footprints.
pub(super) fn place<'a>(
    profile: &'a Profile,
    footprints: &'a [&'a Footprint],
    others: &'a FxHashSet<String>,
) -> (Vec<Placed<'a>>, Fit) {
    let (matcher, mut fit) = (Matcher::new(profile, footprints, others), Fit::default());
    let matches = matcher.match_all(profile, &mut fit);
    let region = |id: PartId| (id.0, matcher.part(id).within);
    let is_certain = |parts: &[PartId]| parts.iter().all(|&id| region(id) == region(parts[0]));

    let mut anchors = FxHashMap::<(&str, Region), Anchors>::default();
    for (sample, found) in &matches {
        if let Match::Parts(parts) = found
            && is_certain(parts)
        {
            let own = anchors.entry((&sample.symbol, region(parts[0]))).or_default();
            own.offsets.extend(sample.offset);
            own.weight += sample.weight as f64;
        }
    }
    anchors.values_mut().for_each(|anchors| anchors.offsets.sort_unstable());

    let mut placed = Vec::new();
    for (sample, found) in matches {
        let weight = sample.weight as f64;
        let parts = match found {
            Match::Parts(parts) => parts,
            Match::Ambiguous => {
                fit.ambiguous += weight;
                continue;
            }
            Match::Function(host) | Match::Misfit(host) => {
                fit.misfit += if matches!(found, Match::Misfit(_)) { weight } else { 0.0 };
                placed.push(Placed { sample, host, part: None, weight });
                continue;
            }
        };
        let is_inlined = matcher.part(parts[0]).function != footprints[parts[0].0].name;
        if is_inlined
            && !is_certain(&parts)
            && sample.stack.len() == 1
            && profile.basis == Basis::Samples
        {
            fit.inferred += weight;
        }
        let candidates =
            parts.iter().map(|&id| (region(id), matcher.part(id).weight.max(1) as f64));
        let shares = shares(sample, &Vec::from_iter(candidates), |it| {
            anchors.get(&(sample.symbol.as_str(), it))
        });
        for ((host, part), share) in parts.into_iter().zip(shares).filter(|&(_, share)| share > 0.0)
        {
            placed.push(Placed { sample, host, part: Some(part), weight: weight * share });
        }
    }
    fit.matched = placed.iter().map(|it| it.weight).sum();
    (placed, fit)
}

/// How much of a sample goes to each candidate, which is a region and an estimate.
fn shares<'a>(
    sample: &Sample,
    candidates: &[(Region, f64)],
    anchors: impl Fn(Region) -> Option<&'a Anchors>,
) -> Vec<f64> {
    let mut estimates = FxHashMap::<Region, f64>::default();
    candidates
        .iter()
        .for_each(|&(region, estimate)| *estimates.entry(region).or_default() += estimate);
    let distance = |region| Some((anchors(region)?.distance(sample.offset?)?, region));
    let nearest = estimates.keys().copied().filter_map(distance).min().map(|(_, region)| region);
    let is_anchored = estimates.keys().any(|&region| anchors(region).is_some());
    let claim = |&(region, estimate): &(Region, f64)| match nearest {
        Some(nearest) if region == nearest => estimate,
        Some(_) => 0.0,
        None if is_anchored => {
            anchors(region).map_or(0.0, |it| it.weight) * estimate / estimates[&region]
        }
        None => estimate,
    };
    let claims = Vec::from_iter(candidates.iter().map(claim));
    let total = claims.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    claims.into_iter().map(|claim| claim / total).collect()
}

impl Anchors {
    /// How many bytes away the nearest is.
    fn distance(&self, offset: u32) -> Option<u32> {
        let next = self.offsets.partition_point(|&anchor| anchor < offset);
        self.offsets[next.saturating_sub(1)..].iter().take(2).map(|it| it.abs_diff(offset)).min()
    }
}
