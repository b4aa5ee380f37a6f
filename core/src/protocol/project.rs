//! What the page and the server say of a project: the files of a compilation database.
//!
//! A *unit* is a source that the database compiles. Every path starts from the project's root.

use serde::{Deserialize, Serialize};

use crate::advice::Survey;
use crate::heat::Profile;
use crate::workspace::{File, Input};

/// A project's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Listing {
    /// The name of its root folder.
    pub name: String,
    /// Its units and its headers, sorted.
    pub files: Vec<String>,
}

/// Asks for a unit as it is on disk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct UnitRequest {
    /// The unit. Without one, it is one that includes the first header, or else the one that
    /// `cutaway open` was given.
    pub unit: Option<String>,
    /// The headers that are wanted with it.
    pub headers: Vec<String>,
    /// The revision that the client has. The answer waits some seconds for another.
    pub after: Option<u32>,
}

/// A unit as it is on disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OpenedUnit {
    /// It changes when the unit does, or a header that it includes or that was asked for.
    pub revision: u32,
    /// The unit and then the headers that were asked for, with the build's flags.
    pub input: Input,
    /// The build's flags that the default clang lacks, and that the input is without.
    pub dropped_flags: Vec<String>,
    /// The project's files that it includes.
    pub included: Vec<String>,
    /// Whether it only stands for the project, since `cutaway open` was given a folder.
    pub stands_for_project: bool,
}

/// Asks for the surveys that the client lacks. Units are compiled for as long as a client asks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct SurveyRequest {
    /// The serial of the last answer that the client has.
    pub after: u32,
    /// Whether to look for units that have changed on disk, and to compile those again.
    pub recheck: bool,
    /// The units whose text has this in it are compiled first.
    pub first_for: String,
    /// A `.profdata` to read for each unit from now on. A new one has every unit compiled again.
    pub counters: Option<File>,
}

/// How far the survey of a project has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SurveyProgress {
    /// What to send as `after`.
    pub serial: u32,
    /// The units that have finished since. Each takes the place of an earlier one of its name.
    pub units: Vec<SurveyedUnit>,
    /// How many units the project has.
    pub total: usize,
    /// How many of them are still to come.
    pub remaining: usize,
}

/// What came of surveying one unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SurveyedUnit {
    /// Its path.
    pub name: String,
    /// Its loops and functions.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub survey: Survey,
    /// Why it has none, if it did not compile.
    pub failure: Option<String>,
    /// What the counters say of it, or why they could not be read.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    #[serde(default)]
    pub counts: Option<Result<Profile, String>>,
}

/// Asks for a fix to be written to disk, or taken back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WriteRequest {
    /// The unit to answer with.
    pub unit: UnitRequest,
    /// Nothing is written unless each file is as it says.
    pub changes: Vec<FileChange>,
}

/// A new text for one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FileChange {
    /// Its path.
    pub name: String,
    /// What it holds now.
    pub before: String,
    /// What it is to hold.
    pub after: String,
}
