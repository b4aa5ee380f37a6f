//! Which text of a module is shown, in a format that has several.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::formats::{Module, Naming};
use crate::workspace::Message;

/// How a module is to be shown. A format without [namings](super::FormatView::namings) ignores it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presentation {
    /// How ids are written, unless they are left as they came.
    pub naming: Option<Naming>,
    /// What a validator said of the module, by the lines of its listing.
    pub complaints: Vec<Message>,
}

/// A module, and how its text writes ids.
#[derive(Clone)]
pub struct Listed {
    /// The module.
    pub module: Rc<dyn Module>,
    /// There is none if they are written as they were when the module was opened.
    pub naming: Option<Naming>,
}

impl Presentation {
    /// Ids written in this way, and no complaints.
    pub fn with(naming: Option<Naming>) -> Self {
        Self { naming, complaints: Vec::new() }
    }

    /// A module that has just been opened, as it is to be shown.
    pub fn apply(&self, opened: &Rc<dyn Module>) -> Listed {
        let naming = self.naming.or((!self.complaints.is_empty()).then_some(Naming::Friendly));
        match naming.and_then(|naming| super::of(&**opened).relisted(naming, &self.complaints)) {
            Some(module) => {
                let naming = naming.filter(|_| module.text() != opened.text());
                Listed { module: module.into(), naming }
            }
            None => Listed { module: Rc::clone(opened), naming: None },
        }
    }
}

impl Listed {
    /// This module, which edits have made of `original`, with its ids written as they are there.
    pub fn respelled(&self, original: &Self) -> Option<Self> {
        if self.naming == original.naming {
            return Some(self.clone());
        }
        let module = super::of(&*self.module).respelled(&*original.module)?;
        Some(Self { module: module.into(), naming: original.naming })
    }
}
