//! The project of `cutaway open`. A unit is looked at when it is first wanted, and again once it or
//! one of its headers has changed. All of this blocks.

mod files;
mod surveyor;
mod writing;

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use cutaway_core::protocol::project::{OpenedUnit, UnitRequest};
use cutaway_core::view::function::direct_path;
use cutaway_core::workspace::{File, Input};

pub use self::surveyor::Surveyor;
use crate::compilers::{Depth, Findings, Runner, quoted};
use crate::digest::Digest;
use crate::project::paths::is_shared;
use crate::project::{Access, Database, Flags, LocalFiles, Stamps, Unit};

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("the project has no file {name}")]
    NoFile { name: String },
    #[error("{name} on disk is not the text that the fix is for")]
    Changed { name: String },
    #[error("{name}: {error}")]
    Io { name: String, error: io::Error },
}

impl ProjectError {
    fn of(name: &str) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io { name: name.to_owned(), error }
    }
}

/// What `cutaway open` was given, by its path from the root.
pub enum Start {
    Folder(PathBuf),
    File(String),
}

pub struct Project {
    database: Database,
    start: Start,
    /// The flags of the command line, which follow each unit's own.
    flags: Flags,
    /// The database of links, which no compiler may read.
    links: Option<PathBuf>,
    scans: Mutex<HashMap<String, Arc<Scan>>>,
}

/// What a unit needs, for as long as its files stay as they are.
struct Scan {
    /// With the flags that clang takes.
    input: Input,
    dropped: Vec<String>,
    local_files: LocalFiles,
    stamps: Stamps,
}

impl Project {
    pub fn new(database: Database, start: Start, flags: Flags, links: Option<PathBuf>) -> Self {
        Self { database, start, flags, links, scans: Mutex::default() }
    }

    /// The same request with the unit and the headers that it stands for.
    pub fn resolve(&self, runner: &Runner, mut request: UnitRequest) -> UnitRequest {
        if let (None, [], Start::File(name)) = (&request.unit, &request.headers[..], &self.start) {
            match self.database.has(name) {
                true => request.unit = Some(name.clone()),
                false => request.headers.push(name.clone()),
            }
        }
        let unit = request.unit.take().or_else(|| match request.headers.first() {
            Some(header) => self.unit_for(runner, header),
            None => self.first_unit(),
        });
        UnitRequest { unit, ..request }
    }

    /// The revision of the files of a request that has been resolved.
    pub fn revision(&self, runner: &Runner, request: &UnitRequest) -> Result<u32, ProjectError> {
        let scan = self.scan(runner, request.unit.as_deref().unwrap_or_default())?;
        Ok(self.revision_of(&scan, request))
    }

    fn revision_of(&self, scan: &Scan, request: &UnitRequest) -> u32 {
        let headers = Stamps::of(request.headers.iter().map(|it| self.database.root.join(it)));
        let Digest([a, b, c, d, ..]) = Digest::of(&(scan.stamps.digest().0, headers.digest().0));
        u32::from_le_bytes([a, b, c, d])
    }

    /// The files of a request that has been resolved, as they are now.
    pub fn open(&self, runner: &Runner, request: &UnitRequest) -> Result<OpenedUnit, ProjectError> {
        let scan = self.scan(runner, request.unit.as_deref().unwrap_or_default())?;
        let (revision, mut input) = (self.revision_of(&scan, request), scan.input.clone());
        for header in &request.headers {
            self.check_name(&scan, header)?;
            input.files.push(self.read(header)?);
        }
        Ok(OpenedUnit {
            revision,
            input,
            dropped_flags: scan.dropped.clone(),
            included: scan.included().collect(),
            stands_for_project: matches!(self.start, Start::Folder(_)),
        })
    }

    /// What a compile of an input may have. Code that is no unit's gets what the first unit does.
    pub fn local_files(&self, runner: &Runner, input: &Input) -> Result<LocalFiles, ProjectError> {
        let own = input.files.first().map(|it| it.name.clone()).filter(|it| self.database.has(it));
        let unit = own.or_else(|| self.resolve(runner, UnitRequest::default()).unit);
        let scan = self.scan(runner, &unit.unwrap_or_default())?;
        let mut local_files = scan.local_files.clone();
        local_files.version = scan.stamps.digest().0;
        // Other flags, or an edit in the page, may include more than the build does.
        if input.files != scan.input.files || input.flags != scan.input.flags {
            let given = local_files.copied.iter().chain(&local_files.readable);
            local_files.version =
                Stamps::of(given.map(|it| local_files.folder.join(it))).digest().0;
        }
        Ok(local_files)
    }

    /// The lock is held throughout, so that the requests which follow a change share one scan.
    fn scan(&self, runner: &Runner, name: &str) -> Result<Arc<Scan>, ProjectError> {
        let mut scans = self.scans.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(scan) = scans.get(name).filter(|scan| scan.stamps.are_current()) {
            return Ok(scan.clone());
        }
        let (start, unit) = (SystemTime::now(), self.unit(name)?);
        let files = vec![self.read(name)?];
        let (findings, stamps) = self.inspect(runner, &unit, start, Depth::Headers)?;
        let Findings { flags, dropped, included, .. } = findings;
        let input = Input {
            files,
            ..Input::new(unit.language, "", quoted(flags.iter().map(String::as_str)))
        };
        let local_files = self.access(unit.flags).local_files(name.as_ref(), Some(included));
        let local_files = LocalFiles { build_flags: flags, ..local_files };
        let scan = Arc::new(Scan { input, dropped, local_files, stamps });
        scans.insert(name.to_owned(), scan.clone());
        Ok(scan)
    }

    fn unit(&self, name: &str) -> Result<Unit, ProjectError> {
        if !self.database.has(name) {
            return Err(ProjectError::NoFile { name: name.to_owned() });
        }
        let unit = self.database.unit(name).map_err(ProjectError::of(name))?;
        Ok(Unit { flags: unit.flags.followed_by(&self.flags), ..unit })
    }

    /// What a job finds, and the files that this rests on. Work on them began at `start`.
    fn inspect(
        &self,
        runner: &Runner,
        unit: &Unit,
        start: SystemTime,
        depth: Depth,
    ) -> Result<(Findings, Stamps), ProjectError> {
        let root = &self.database.root;
        let findings = runner.inspect(root, unit.clone(), &self.granted(unit), depth);
        let findings = findings.map_err(ProjectError::of(&unit.name))?;
        let source = root.join(&unit.name);
        let mut watched = Vec::from_iter(unit.flags.files.iter().map(|it| root.join(it)));
        for path in &findings.included {
            watched.push(root.join(path));
            // The build may yet generate it, in any folder that is searched.
            if !root.join(path).exists() {
                watched.extend(unit.flags.searched.iter().map(|it| root.join(it).join(path)));
                watched.push(source.with_file_name(path));
            }
        }
        watched.push(source);
        Ok((findings, Stamps::since(start, watched)))
    }

    /// What the inspection of a unit may read: the project, the repository or else the folder that it
    /// is in, and the places that the unit's entry names.
    fn granted(&self, unit: &Unit) -> Vec<PathBuf> {
        let root = &self.database.root;
        let mut above = root.ancestors().take_while(|folder| !is_shared(folder));
        let around = above.clone().find(|it| it.join(".git").exists()).or_else(|| above.nth(1));
        let Flags { searched, files, sdks, .. } = &unit.flags;
        let named = searched.iter().chain(files).chain(sdks).map(PathBuf::as_path);
        let places = [root, &unit.directory].map(PathBuf::as_path).into_iter().chain(around);
        let access = self.access(unit.flags.clone());
        places.chain(named).flat_map(|place| access.readable_parts(place)).collect()
    }

    fn access(&self, flags: Flags) -> Access {
        Access { folder: self.database.root.clone(), flags, links: self.links.clone() }
    }

    fn read(&self, name: &str) -> Result<File, ProjectError> {
        let bytes = std::fs::read(self.database.root.join(name));
        Ok(File::from_bytes(name, bytes.map_err(ProjectError::of(name))?))
    }
}

impl Scan {
    /// The project's files that the unit includes.
    fn included(&self) -> impl Iterator<Item = String> {
        let LocalFiles { folder, needed, readable, .. } = &self.local_files;
        let by_absolute_path = readable.iter().filter_map(move |it| it.strip_prefix(folder).ok());
        let paths = needed.iter().map(PathBuf::as_path).chain(by_absolute_path);
        paths.map(|path| direct_path(&path.to_string_lossy()).into_owned())
    }
}
