//! The assembly of the module on screen.

use cutaway_core::view::assembly::Assembly;
use cutaway_core::workspace::{Extra, ModuleId, Output, Want};

use super::{Outcome, State};
use crate::shared::Shared;

/// What the Assembly view shows. It stays while the next is on its way.
pub struct AssemblyListing {
    /// What it was read from, and the name of the file whose lines it is linked to.
    pub(crate) of: (Shared<Output>, String),
    pub assembly: Result<Shared<Assembly>, String>,
}

impl State {
    /// What the user may take the assembly to be of, and it is not.
    pub fn assembly_caveat(&self) -> Option<&'static str> {
        if self.screen.function.as_ref()?.stop.is_some() {
            return Some("This is the assembly after all the passes, not that of this step.");
        }
        self.screen.is_edited().then_some("This is the assembly of the source, without your edits.")
    }

    /// The assembly of the module that is looked at, if its compiler makes any.
    pub fn assembly(&self) -> Option<Outcome<Shared<Output>>> {
        Some(self.document.extra(&self.assembly_extra()?))
    }

    pub(crate) fn assembly_extra(&self) -> Option<Extra> {
        let output = self.document.output().filter(|output| output.capabilities.assembly)?;
        Some(Extra::new(Want::Assembly(ModuleId::of(output))))
    }
}
