use cutaway_core::advice::SourceLoop;

use crate::evidence::Evidence;
use crate::trial::Search;

pub fn cases<'a>(_: &'a Evidence<'a>) -> Vec<(SourceLoop, Option<Box<dyn Search + 'a>>)> {
    Vec::new()
}
