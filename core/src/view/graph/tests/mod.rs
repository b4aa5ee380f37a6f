//! Scenes of small functions, and what can be done with them.

mod drawing;
mod exports;
mod moving;
mod selecting;
mod structure;

use super::*;
use crate::formats;

const NEST: &str = r#"
define void @nest(ptr %out, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %exit, label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  store i32 %j, ptr %out, align 4, !tbaa !0
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %i
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
!0 = !{}
"#;

/// The first function of a module.
struct Sample {
    module: Box<dyn Module>,
    state: FunctionState,
}

impl Sample {
    fn new(text: &str) -> Self {
        let module = formats::open(text.into()).unwrap();
        Self { state: FunctionState::read(&*module, 0, None).unwrap(), module }
    }

    fn context(&self) -> FunctionContext<'_> {
        FunctionContext { module: &*self.module, state: &self.state }
    }

    fn draw(&self, options: Options) -> Scene {
        self.context().draw(&options, &mut CallGraph::default())
    }

    fn scene(&self) -> Scene {
        self.draw(Options::default())
    }

    /// The first block or operation whose text starts so.
    fn span(&self, start: &str) -> Span {
        let mut spans = self.state.targets().iter().map(|&target| self.state.span(target));
        spans.find(|&span| self.text(span).starts_with(start)).unwrap()
    }

    /// The first word of what is written at a span.
    fn word(&self, span: Span) -> &str {
        self.text(span).split([' ', ':']).next().unwrap()
    }

    fn text(&self, span: Span) -> &str {
        span.of(self.module.text())
    }
}

fn titles(scene: &Scene) -> Vec<&str> {
    scene.nodes.iter().map(|node| node.title.as_str()).collect()
}

fn rows(node: &Node) -> Vec<&str> {
    node.rows.iter().map(|row| row.line.text()).collect()
}

/// Each wire, as `from label> to`.
fn wires(scene: &Scene) -> Vec<String> {
    let name = |index: usize| match &scene.nodes[index] {
        node if node.title.is_empty() => rows(node)[0].split(' ').next().unwrap(),
        node => &node.title,
    };
    scene
        .wires
        .iter()
        .map(|it| format!("{} {}> {}", name(it.from), it.label, name(it.to)))
        .collect()
}

fn toggled(folds: &[&str]) -> Options {
    Options { toggled: folds.iter().map(|&fold| fold.to_owned()).collect(), ..Options::default() }
}

/// A function of one block with so many additions.
fn long_block(length: usize) -> Sample {
    let adds: String = (0..length).map(|at| format!("  %v{at} = add i32 %n, {at}\n")).collect();
    Sample::new(&format!("define void @long(i32 %n) {{\nentry:\n{adds}  ret void\n}}"))
}
