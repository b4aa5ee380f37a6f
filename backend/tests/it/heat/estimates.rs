//! The estimate on the graph, which is of the function alone, against what `opt` says of the whole
//! module. The judge reads other figures, and finds blocks by their names.

use std::collections::BTreeMap;
use std::process::Command;

use cutaway_core::heat::Basis;
use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::heat::SetEstimate;
use cutaway_core::session::{Open, Request, Session};
use cutaway_core::workspace::{Input, Language, ToolReport};

use crate::support::finish;
use crate::support::server::Server;

const SOURCE: &str = "_Noreturn void fail(void);
__attribute__((cold)) void report(int);
int scan(const int *rows, int n, int m) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    if (!rows) fail();
    switch (rows[i]) {
    case 1: case 7: report(i); break;
    case 2: for (int j = 0; j < m; j++) sum += rows[j] * j; break;
    default: if (__builtin_expect(sum > 9, 1)) sum /= m;
    }
  }
  return sum;
}";

#[test]
fn a_blocks_heat_is_its_frequency_times_its_size() {
    let server = Server::start();
    let text = server.compile(&Input::new(Language::C, SOURCE, "-O2")).outputs.remove(0).text;
    let mut session = Session::default();
    Open { text: text.clone(), ..Open::default() }.answer(&mut session).unwrap();
    let overlay =
        ComputeOverlay { switches: [("graph.heat".to_owned(), true)].into(), ..Default::default() };
    let query = overlay.clone().answer(&mut session).queries.remove(0);
    let report = ToolReport::new(query.key, &server.compile(&query.request).outputs[0]);
    assert!(SetEstimate(Some(report)).answer(&mut session));
    let shown = overlay.answer(&mut session);
    assert!(shown.sections.iter().any(|it| it.to_string().contains("[Estimate]")));
    assert!(!shown.hot_edges.is_empty());

    let printed = finish(
        Command::new("opt").args(["-passes=print<block-freq>", "-disable-output"]),
        text.as_bytes(),
    );
    let frequencies = BTreeMap::from_iter(printed.stderr.lines().filter_map(|line| {
        let name = line.strip_prefix(" - ")?.split_once(':')?.0;
        Some((name, line.split_once("int = ")?.1.parse::<f64>().unwrap()))
    }));
    let (_, state) = session.function().unwrap();
    let (code, heat) = (&state.function.code, state.heat.as_ref().unwrap());
    let blocks = Vec::from_iter(code.ir.blocks(state.function.body));
    assert!(heat.basis == Basis::Estimate && blocks.len() > 8);
    let runs = |block| frequencies[code.block_name(block)];
    let time = |&block: &_| runs(block) * code.ir.ops(block).count() as f64;
    let total: f64 = blocks.iter().map(time).sum();
    for block in &blocks {
        assert!((heat.block(*block) - time(block) / total).abs() < 1e-3);
    }

    // What enters a block is what it runs. Parallel edges each have the figure of them all.
    let entering = |block| {
        let edges = code.ir.edges_into(block).map(|edge| (code.ir.source(edge), heat.edge(edge)));
        BTreeMap::from_iter(edges).values().sum::<f64>()
    };
    let scale = entering(blocks[1]) / runs(blocks[1]);
    for &block in &blocks[1..] {
        assert!((entering(block) - scale * runs(block)).abs() < 0.01, "{}", code.block_name(block));
    }
}
