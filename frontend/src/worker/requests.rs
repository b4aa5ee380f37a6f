//! Every kind of request that the worker answers.

use cutaway_core::lesson;
use cutaway_core::session;
use cutaway_core::session::graph;
use cutaway_core::session::what_if;

use super::{Kind, kind};

pub const KINDS: &[Kind] = &[
    kind::<graph::Draw>(),
    kind::<graph::ComputeOverlay>(),
    kind::<graph::Search>(),
    kind::<lesson::Judge>(),
    kind::<lesson::SetUp>(),
    kind::<session::Choose>(),
    kind::<session::Find>(),
    kind::<session::Identify>(),
    kind::<session::Inspect>(),
    kind::<session::Listing>(),
    kind::<session::Open>(),
    kind::<session::Pick>(),
    kind::<session::Relink>(),
    kind::<session::passes::Account>(),
    kind::<session::passes::Compare>(),
    kind::<session::passes::Diff>(),
    kind::<session::passes::Diverge>(),
    kind::<session::passes::Excerpt>(),
    kind::<session::passes::Follow>(),
    kind::<session::passes::SetComparison>(),
    kind::<session::passes::Redraw>(),
    kind::<session::passes::Turn>(),
    kind::<what_if::Unedited>(),
    kind::<what_if::Verify>(),
    kind::<what_if::WhatIf>(),
    kind::<session::ModuleOverview>(),
];
