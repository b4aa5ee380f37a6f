//! The reader of machine code, on small texts.

mod flow;
mod listing;
mod recognising;

/// Each function as `name: block; block`. A block is its label, its last mnemonic and its successors.
fn graphs(text: &str) -> Vec<String> {
    let describe = |function: cutaway_core::RegionFacts| {
        let blocks = function.blocks.into_iter().map(|block| {
            let words = block.label.flatten().into_iter().chain(block.ops.last().cloned());
            words.chain(block.succs.iter().map(usize::to_string)).collect::<Vec<_>>().join(" ")
        });
        format!("{}: {}", function.name.unwrap(), blocks.collect::<Vec<_>>().join("; "))
    };
    cutaway_core::analyze(text).unwrap().regions.into_iter().map(describe).collect()
}
