//! `-ccc-print-phases`: one line for each action.
//!
//! ```text
//!    +- 3: input, "k.cu", cuda, (device-cuda, sm_70)
//! +- 4: preprocessor, {3}, cuda-cpp-output, (device-cuda, sm_70)
//! 5: offload, "device-cuda (nvptx64-nvidia-cuda:sm_70)" {4}, cuda-cpp-output
//! ```
//!
//! The tree on the left came with clang 10. The rest has not changed since clang 4.

use crate::driver::Name;
use crate::driver::action::{Action, ActionGraph, ActionId, Class};
use crate::driver::file_type::FileType;
use crate::driver::offload::{HostOrDevice, OffloadTarget};
use crate::text::Diagnostic;

/// A planned graph, as clang prints it.
pub fn write(graph: &ActionGraph) -> String {
    let mut writer = Writer { graph, written: 0, text: String::new() };
    graph.roots.iter().for_each(|&root| writer.tree(root, "", ("", "")));
    writer.text
}

struct Writer<'a> {
    graph: &'a ActionGraph,
    /// Actions are written in the order of their numbers, so this is the next one's.
    written: ActionId,
    text: String,
}

impl Writer<'_> {
    /// An action is printed after its inputs, which are indented further.
    fn tree(&mut self, id: ActionId, margin: &str, (branch, below): (&str, &str)) {
        if id < self.written {
            return;
        }
        let deeper = [margin, below].concat();
        for (position, &input) in self.graph[id].inputs.iter().enumerate() {
            self.tree(input, &deeper, if position == 0 { ("+- ", "   ") } else { ("|- ", "|  ") });
        }
        self.text += &format!("{margin}{branch}{id}: {}\n", line(self.graph, id));
        self.written += 1;
    }
}

/// What clang prints of each action, without the tree.
pub fn each_line(graph: &ActionGraph) -> impl Iterator<Item = String> {
    (0..graph.actions.len()).map(|id| line(graph, id))
}

/// What clang prints after an action's number.
pub fn line(graph: &ActionGraph, id: ActionId) -> String {
    let action = &graph[id];
    let numbers = || action.inputs.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let inputs = match &action.class {
        Class::Input { name, .. } => format!("\"{name}\""),
        Class::BindArch(arch) => format!("\"{arch}\", {{{}}}", numbers()),
        Class::Offload(_) => {
            let each = action.dependences().map(|(id, target)| dependence(&graph[id], id, target));
            each.collect::<Vec<_>>().join(", ")
        }
        _ => format!("{{{}}}", numbers()),
    };
    let side = match (action.side.prefix(), &action.arch) {
        (side, _) if side.is_empty() || matches!(action.class, Class::Offload(_)) => String::new(),
        (side, Some(arch)) => format!(", ({side}, {arch})"),
        (side, None) => format!(", ({side})"),
    };
    format!("{}, {inputs}, {}{side}", action.class.name(), action.output_name())
}

fn dependence(action: &Action, id: ActionId, target: &OffloadTarget) -> String {
    let arch = if target.device.is_some() { &target.arch } else { &action.arch };
    let arch = arch.as_ref().map(|arch| format!(":{arch}")).unwrap_or_default();
    // Clang counts every offload action that has a host dependence as the host's.
    let side = match (action.side, action.dependences().next()) {
        (HostOrDevice::Device(kind), Some((_, OffloadTarget { device: None, .. }))) => {
            HostOrDevice::Host(kind.into())
        }
        (side, _) => side,
    };
    format!("\"{} ({}{arch})\" {{{id}}}", side.prefix(), target.triple)
}

/// Whether a text has a line of this form.
pub fn is_in(text: &str) -> bool {
    super::lines(text).any(|(_, line)| numbered(line).is_some_and(|(_, class, _)| class == "input"))
}

/// The first graph in a text.
pub fn read(text: &str) -> Result<ActionGraph, Diagnostic> {
    let mut graph = ActionGraph::default();
    for (span, line) in super::lines(text) {
        let Some((number, class, rest)) = numbered(line) else { continue };
        let next = graph.actions.len();
        if number == 0 && next > 0 {
            break;
        }
        let refuse = |why: String| Diagnostic::error(span, why);
        let action =
            action(class, rest).ok_or_else(|| refuse("this action cannot be read".into()))?;
        if number != next {
            return Err(refuse(format!("action {next} is missing before this line")));
        } else if let Some(later) = action.inputs.iter().find(|&&input| input >= number) {
            return Err(refuse(format!("its input {later} does not come before it")));
        }
        graph.push(action);
    }
    recover_unprinted(&mut graph);
    Ok(graph)
}

/// A line's number, class and remainder.
fn numbered(line: &str) -> Option<(ActionId, &str, &str)> {
    let (number, rest) = line.trim_start_matches([' ', '\t', '|', '+', '-']).split_once(": ")?;
    let (class, rest) = rest.split_once(',').filter(|(class, _)| !class.contains(' '))?;
    Some((number.parse().ok()?, class, rest.trim_start()))
}

fn action(class: &str, rest: &str) -> Option<Action> {
    let (rest, offloading) = match rest.strip_suffix(')') {
        Some(rest) => rest.rsplit_once(", (")?,
        None => (rest, ""),
    };
    let (operands, output) = rest.rsplit_once(", ")?;
    let (class, inputs) = match class {
        "input" => (Class::Input { name: unquote(operands)?, is_file: true }, Vec::new()),
        "bind-arch" => {
            let (arch, input) = operands.split_once(", ")?;
            (Class::BindArch(unquote(arch)?), numbers(input)?)
        }
        "offload" => {
            let each = operands.split_inclusive('}').map(read_dependence);
            let (inputs, targets) = each.collect::<Option<(Vec<_>, Vec<_>)>>()?;
            (Class::Offload(targets), inputs)
        }
        class => (Class::named(class), numbers(operands)?),
    };
    let known = FileType::named(output);
    let (side, arch) = split_optional(offloading, ", ");
    Some(Action {
        unknown_output: known.is_none().then(|| output.into()),
        side: HostOrDevice::from_prefix(side)?,
        arch,
        ..Action::new(class, inputs.into(), known.unwrap_or(FileType::Unknown))
    })
}

/// `"device-hip (amdgcn-amd-amdhsa:gfx90a:xnack+)" {7}`
fn read_dependence(text: &str) -> Option<(ActionId, OffloadTarget)> {
    let (description, input) =
        text.trim_start_matches(", ").strip_prefix('"')?.split_once(")\" ")?;
    let (side, toolchain) = description.split_once(" (")?;
    let (triple, arch) = split_optional(toolchain, ":");
    let target = OffloadTarget {
        device: HostOrDevice::from_prefix(side)?.device(),
        triple: triple.into(),
        arch,
    };
    Some((*numbers(input)?.first()?, target))
}

fn split_optional<'a>(text: &'a str, separator: &str) -> (&'a str, Option<Name>) {
    text.split_once(separator).map_or((text, None), |(first, rest)| (first, Some(rest.into())))
}

fn unquote(text: &str) -> Option<Name> {
    Some(text.strip_prefix('"')?.strip_suffix('"')?.into())
}

fn numbers(text: &str) -> Option<Vec<ActionId>> {
    let list = text.strip_prefix('{')?.strip_suffix('}')?;
    list.split_terminator(',').map(|number| number.trim().parse().ok()).collect()
}

/// Clang prints neither which actions are results, nor which side an offload action itself is on.
/// One between host and device works for the side of the action that reads it.
fn recover_unprinted(graph: &mut ActionGraph) {
    let mut readers = vec![None; graph.actions.len()];
    for (id, action) in graph.actions.iter().enumerate() {
        action.inputs.iter().for_each(|&input| readers[input] = Some(id));
    }
    graph.roots = (0..readers.len()).filter(|&id| readers[id].is_none()).collect();
    for (id, reader) in readers.into_iter().enumerate() {
        let action = &graph[id];
        let Some((first, target)) = action.dependences().next() else { continue };
        let device =
            action.dependences().find_map(|(_, target)| target.device).map(HostOrDevice::Device);
        let for_device = reader.is_some_and(|reader| match &graph[reader].class {
            Class::Offload(targets) => targets.iter().all(|target| target.device.is_some()),
            _ => graph[reader].side.device().is_some(),
        });
        let side = device.filter(|_| for_device || target.device.is_some());
        graph.actions[id].side = side.unwrap_or(graph[first].side);
    }
}
