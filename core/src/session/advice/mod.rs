//! The compiler's report on the module, and the way from its subjects to the IR.

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::{Place, Request, Session};
use crate::advice::Report;
use crate::view::advice::operations::FunctionAnswers;
use crate::view::graph::FunctionContext;
use crate::workspace::Subject;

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

/// Selects a subject of the report, in the first function that has its code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Locate {
    /// What to select.
    pub subject: Subject,
    /// Whether a copy in the function on screen comes before all others.
    pub prefers_current: bool,
}

impl Request for Locate {
    /// Nothing, if no function of the module has its code.
    type Reply = Option<Place>;

    fn answer(self, session: &mut Session) -> Option<Place> {
        let mut hosts = hosts(session.report()?, &self.subject);
        if self.prefers_current {
            hosts.sort_by_key(|&host| Some(host) != session.symbol());
        }
        let whole = session.passes.parked.as_ref().or(session.document.as_ref())?;
        let symbols = whole.module.symbols();
        let index = hosts.iter().find_map(|&host| symbols.iter().position(|it| it.name == host))?;
        if session.symbol() != Some(&symbols[index].name) {
            session.leave_stop();
            session.turn_to(index)?;
        }
        let target = session.answers()?.target_of(&self.subject);
        let function = session.function.as_ref()?;
        session.place(target.map(|target| function.span(target)).into_iter().collect())
    }
}

/// The symbols of the functions that hold a subject's code.
fn hosts<'a>(report: &'a Report, subject: &Subject) -> Vec<&'a str> {
    let of_loop = report.source_loop(subject).into_iter().flat_map(|it| &it.hosts);
    let sites = report.answer(subject).into_iter().flat_map(|answer| &answer.sites);
    of_loop.chain(sites.map(|site| &site.function)).map(String::as_str).collect()
}

impl Session {
    /// The compiler's report on the module, once it has come.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// What the report says of the function on screen.
    pub(super) fn answers(&self) -> Option<FunctionAnswers<'_>> {
        let context = FunctionContext { module: self.module()?, state: self.function.as_ref()? };
        Some(FunctionAnswers::new(self.report()?, self.symbol()?, context))
    }

    fn symbol(&self) -> Option<&str> {
        Some(&self.module()?.symbols().get(self.function.as_ref()?.index)?.name)
    }
}
