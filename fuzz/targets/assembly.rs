//! Assembly, disassemblies and machine passes' dumps, with their listings and their names.

#![no_main]

use cutaway_core::formats::Module;
use cutaway_core::formats::assembly::{AssemblyModule, Filters};
use cutaway_core::view::names::Demangler;

libfuzzer_sys::fuzz_target!(|text: &str| {
    cutaway_fuzz::exercise(text.into());
    // A compiler's output is read as assembly, whatever it looks like.
    let module = AssemblyModule::open(text.to_owned());
    let demangler = Demangler::of(module.text());
    for filters in [Filters::ALL, Filters { comments: false, directives: false, labels: false }] {
        for line in module.listing(filters) {
            assert!(module.text().get(line.span.range()).is_some(), "{line:?} is nowhere");
            module.renamed(line.span, |symbol| demangler.demangled(symbol));
        }
    }
    for function in (0..module.symbols().len()).filter_map(|index| module.function(index)) {
        module.notes(&function);
    }
});
