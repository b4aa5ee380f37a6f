//! The page in a simulated browser, with the real worker and a toy compiler.

mod advisor;
mod algorithms;
mod assembly;
mod browser;
mod drafts;
mod fixes;
mod interpreter;
mod late;
mod lessons;
mod loops;
mod runs;
mod server;
mod walk;
mod worker;

use self::browser::Browser;

const TWO: &str = "first 2\nsecond 3\n";

/// A page on which `source` has been pasted and compiled.
fn with_source(source: &str) -> Browser {
    let mut browser = Browser::open(browser::ADDRESS);
    browser.paste(source);
    browser.settle();
    browser
}
