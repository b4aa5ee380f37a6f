//! Which code each sample of a profile may be of.
//!
//! A sample has to agree with the code in its file, its function and its line. The profile's paths
//! are those of the machine that built the program, so a path names the file whose own path ends in
//! the most of the same steps. The program may come from another compiler, which inlines other calls.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::footprints::bare_name;
use crate::heat::{Basis, Footprint, Part, Profile, Sample, SourceLine, percent};
use crate::view::function::{base_name, direct_path};

/// Compilers differ in the lines that they give code, so some samples of any profile miss.
const TOLERATED_MISFIT: f64 = 0.2;
/// A share of the code's samples that is too small to speak of.
const NEGLIGIBLE: f64 = 0.05;

/// A footprint's place in the list, and a part's place in the footprint.
pub(super) type PartId = (usize, usize);

/// What a sample is of.
pub(super) enum Match {
    /// One of these parts.
    Parts(Vec<PartId>),
    /// This function, though not any one line of it.
    Function(usize),
    /// This function, on a line where it has no code.
    Misfit(usize),
    /// Code in any of several files, which the profile does not tell apart.
    Ambiguous,
}

/// How well a profile fits some code. The figures are weights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fit {
    /// All that is of this code.
    pub matched: f64,
    pub(super) misfit: f64,
    /// What could be in several loops, and was put in one by the samples near it.
    pub(super) inferred: f64,
    pub(super) ambiguous: f64,
    /// The paths that were chosen over others that end alike.
    pub(super) chosen_paths: BTreeSet<String>,
}

impl Fit {
    /// What a reader should know before trusting the figures, a sentence or two to each.
    pub fn caveats(&self, profile: &Profile) -> Vec<String> {
        let mut caveats = Vec::from_iter(profile.caveat.clone());
        let share = |weight: f64| weight / self.matched.max(1.0);
        if share(self.misfit) > TOLERATED_MISFIT {
            caveats.push(format!(
                "The profile does not fit this source: {} of its samples here are on lines where \
                 their function has no code. The source or the flags may have changed since.",
                percent(share(self.misfit))
            ));
        }
        if self.ambiguous > 0.0 {
            caveats.push(format!(
                "{} of the profile is left out, because it names files without their folders. \
                 `--full-source-path` makes perf print them.",
                percent(profile.share(self.ambiguous))
            ));
        }
        if share(self.inferred) > NEGLIGIBLE {
            caveats.push(format!(
                "{} of the samples here are in code that is inlined in several places, and the \
                 profile has no inline stacks. Each is counted where the samples near it are.",
                percent(share(self.inferred))
            ));
        }
        let chosen = |path| {
            format!("Several of the profile's files have this name. {path} fits best, and is used.")
        };
        caveats.extend(self.chosen_paths.iter().map(chosen));
        caveats
    }
}

/// How many last steps two paths share, if one is the end of the other.
pub(super) fn shared_ending(a: &str, b: &str) -> Option<usize> {
    fn steps(path: &str) -> impl Iterator<Item = &str> {
        path.rsplit(['/', '\\']).take_while(|step| !["", ".", ".."].contains(step))
    }
    let (a, b) = (direct_path(a), direct_path(b));
    steps(&a).zip(steps(&b)).try_fold(0, |shared, (a, b)| (a == b).then_some(shared + 1))
}

/// The code, indexed for the samples of one profile.
pub(super) struct Matcher<'a> {
    footprints: &'a [&'a Footprint],
    /// The names of the other functions that have a body.
    others: &'a FxHashSet<String>,
    /// For each path of the profile, the files that it may name.
    files: FxHashMap<&'a str, Vec<&'a str>>,
    by_line: FxHashMap<(&'a str, u32), Vec<PartId>>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        profile: &'a Profile,
        footprints: &'a [&'a Footprint],
        others: &'a FxHashSet<String>,
    ) -> Self {
        let lines = profile.samples.iter().flat_map(|sample| &sample.stack);
        let paths = FxHashSet::from_iter(lines.map(|at| at.file.as_str()));
        let mut known = FxHashMap::from_iter(
            paths.iter().map(|path| (base_name(path), BTreeSet::<&str>::new())),
        );
        let (mut by_line, mut by_name) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (host, footprint) in footprints.iter().enumerate() {
            for name in BTreeSet::from([&footprint.name, &footprint.symbol]) {
                by_name.entry(name.as_str()).or_default().push(host);
            }
            for (index, part) in footprint.parts.iter().enumerate() {
                let Some(files) = known.get_mut(base_name(&part.file)) else { continue };
                files.insert(part.file.as_str());
                for &line in &part.lines {
                    by_line.entry((part.file.as_str(), line)).or_default().push((host, index));
                }
            }
        }
        let files_of = |path: &'a str| {
            let alike = &known[base_name(path)];
            // The paths of counters are the compiler's own.
            if let (Basis::Counts, Some(&same)) = (profile.basis, alike.get(&*direct_path(path))) {
                return (path, vec![same]);
            }
            let alike = alike.iter();
            let alike =
                Vec::from_iter(alike.filter_map(|&file| Some((shared_ending(file, path)?, file))));
            let most = alike.iter().map(|&(shared, _)| shared).max();
            let best = alike.into_iter().filter(|&(shared, _)| Some(shared) == most);
            (path, best.map(|(_, file)| file).collect())
        };
        Self {
            footprints,
            others,
            files: paths.iter().copied().map(files_of).collect(),
            by_line,
            by_name,
        }
    }

    pub fn part(&self, (host, index): PartId) -> &'a Part {
        &self.footprints[host].parts[index]
    }

    /// The samples that are of this code.
    pub fn match_all(&self, profile: &'a Profile, fit: &mut Fit) -> Vec<(&'a Sample, Match)> {
        let mut names = FxHashMap::<&str, String>::default();
        let mut matches = Vec::new();
        for sample in &profile.samples {
            let name = names.entry(&sample.symbol).or_insert_with(|| bare_name(&sample.symbol));
            matches.extend(self.match_one(sample, name).map(|found| (sample, found)));
        }
        let losers = self.losing_paths(&matches, fit);
        matches.retain(|(sample, _)| {
            sample.stack.first().is_none_or(|at| !losers.contains(&*at.file))
        });
        matches
    }

    fn match_one(&self, sample: &Sample, name: &str) -> Option<Match> {
        let named = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let Some((own, calls)) = sample.stack.split_first() else {
            return if let [host] = named { Some(Match::Function(*host)) } else { None };
        };
        let files = &self.files[own.file.as_str()];
        let has_file = |host: usize, at: &SourceLine| {
            let files = &self.files[at.file.as_str()];
            self.footprints[host].parts.iter().any(|part| files.contains(&&*part.file))
        };
        // Two functions of one name may inline the same header.
        let outermost = calls.last().unwrap_or(own);
        let has_namesake = !named.is_empty();
        let is_its_host = |&host: &usize| has_file(host, own) && has_file(host, outermost);
        let named = Vec::from_iter(named.iter().copied().filter(is_its_host));
        let at_line =
            files.iter().filter_map(|&file| self.by_line.get(&(file, own.line))).flatten();
        let mut parts = Vec::from_iter(at_line.copied());
        if !named.is_empty() {
            parts.retain(|(host, _)| named.contains(host));
        } else if name.is_empty() {
            if parts.iter().any(|(host, _)| is_its_host(host)) {
                parts.retain(|(host, _)| is_its_host(host));
            }
        } else if has_namesake && !calls.is_empty() {
            return None;
        } else {
            // The function had a body in the program. Here it may be left only inside others.
            let holds_it =
                |host: usize| self.footprints[host].parts.iter().any(|it| it.function == name);
            parts.retain(|&(host, _)| !self.others.contains(name) && holds_it(host));
        }
        let has_code = !parts.is_empty();
        parts.retain(|&id| {
            self.part(id).calls.iter().zip(calls).all(|(line, call)| *line == call.line)
        });
        match (&parts[..], &named[..]) {
            ([first, rest @ ..], _)
                if rest.iter().any(|&it| self.part(it).file != self.part(*first).file) =>
            {
                Some(Match::Ambiguous)
            }
            ([_, ..], _) => Some(Match::Parts(parts)),
            ([], [host]) if own.line == 0 || has_code => Some(Match::Function(*host)),
            ([], [host]) => Some(Match::Misfit(*host)),
            ([], _) => None,
        }
    }

    /// A file that is known only as `util.c` may be the profile's `a/util.c` or its `b/util.c`. It is
    /// the one with the larger share of places that fit, and then with more of them.
    fn losing_paths(&self, matches: &[(&'a Sample, Match)], fit: &mut Fit) -> FxHashSet<&'a str> {
        let mut claims = BTreeMap::<&str, BTreeMap<&'a str, (u64, u64)>>::new();
        for &(sample, ref found) in matches {
            let Some(path) = sample.stack.first().map(|at| at.file.as_str()) else { continue };
            if let [file] = self.files[path][..] {
                let (fitting, all) = claims.entry(file).or_default().entry(path).or_default();
                *fitting += u64::from(!matches!(found, Match::Misfit(_)));
                *all += 1;
            }
        }
        let mut losers = FxHashSet::default();
        for paths in claims.values() {
            let best =
                paths.iter().max_by_key(|&(_, &(fitting, all))| (100 * fitting / all, fitting));
            let Some((&best, _)) = best else { continue };
            for &other in paths.keys().filter(|other| shared_ending(other, best).is_none()) {
                losers.insert(other);
                fit.chosen_paths.insert(best.to_owned());
            }
        }
        losers
    }
}
