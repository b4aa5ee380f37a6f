//! The compiler's report on the module.

use serde::{Deserialize, Serialize};

use super::{Request, Session};
use crate::advice::Report;

/// Gives the session the report on its module. It holds for every function and every stop of a
/// timeline, until another module is opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetReport(pub Report);

impl Request for SetReport {
    type Reply = ();

    fn answer(self, session: &mut Session) {
        session.report = Some(self.0);
    }
}

impl Session {
    /// The compiler's report on the module, once it has come.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}
