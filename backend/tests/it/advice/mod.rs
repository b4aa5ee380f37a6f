//! The advisor's answers and fixes, against what the real compilers say and what the programs do.

mod remarks;

use cutaway_core::advice::Report;
use cutaway_core::workspace::{Extra, Input, ModuleId, Want};
use serde::de::DeserializeOwned;

use crate::support::server::Server;

fn ask<T: DeserializeOwned>(server: &Server, input: &Input, want: Want) -> T {
    let mut made = server.compile(&Extra::new(want).request(input));
    assert!(made.succeeded, "{made:?}");
    serde_json::from_str(&made.take_extras()[0].text).unwrap()
}

fn report(server: &Server, input: &Input) -> Report {
    ask(server, input, Want::Advice(ModuleId::default()))
}
