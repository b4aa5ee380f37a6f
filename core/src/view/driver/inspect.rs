//! What the inspector says of a run, an action or a job.

use super::picture::{Change, Picture};
use super::run::{Origin, Run};
use super::steps::{Level, Pick, output_words};
use crate::driver::action::{Action, ActionId, Class};
use crate::driver::args::words;
use crate::driver::file_type::FileType;
use crate::driver::jobs::{File, Job};
use crate::driver::offload::OffloadTarget;
use crate::driver::printed::phases;
use crate::driver::reason::Reason;
use crate::prose;
use crate::view::panel::{Item, Piece, Prose, Section, code, count, list};

/// A list in a sentence names this many things at most.
const LISTED: usize = 12;

/// With nothing selected: where the picture comes from, and how two runs differ.
pub fn overview(run: &Run, picture: &Picture) -> Vec<Section> {
    let origin = match &run.origin {
        Origin::Model => "Cutaway's model of clang 21 made this plan. No compiler ran.".into(),
        Origin::Agreed(clang) => {
            format!("Cutaway's model made this plan, and the real {clang} prints the same actions.")
        }
        Origin::Differs(clang) => format!(
            "Cutaway's model and the real {clang} disagree, so this is {clang}'s answer. \
             It comes without reasons or jobs."
        ),
        Origin::Pasted => "This is drawn from clang's output, which gives no reasons. Paste the \
            command line itself to see them."
            .into(),
    };
    let hint = "Select a step to see why it is there. Point at a flag to light the steps that it \
        causes. A dashed frame is one process.";
    let about = Section::new("Plan", [Item::Line(origin.into()), Item::Aside(hint.into())]);
    let only = |title, change| {
        let cards = picture.cards.iter().filter(|card| card.change == change);
        let lines =
            cards.map(|card| prose![Piece::Strong(card.title.clone()), " ", code(&card.detail)]);
        let mut items: Vec<Item> = lines.take(4 * LISTED).map(Item::Line).collect();
        if items.is_empty() {
            items.push(Item::Aside("Nothing.".into()));
        }
        Section::new(title, items)
    };
    match picture.headings.len() {
        0 => vec![about],
        _ => vec![only("Only in A", Change::Removed), only("Only in B", Change::Added), about],
    }
}

/// The story of one step. `alike` are the numbers of the steps that are folded with it.
pub fn inspect(run: &Run, pick: Pick, alike: &[usize]) -> Vec<Section> {
    let mut sections = match pick.level {
        Level::Actions if pick.id < run.graph.actions.len() => about_action(run, pick.id),
        Level::Jobs if pick.id < run.jobs.len() => about_job(run, &run.jobs[pick.id]),
        _ => return Vec::new(),
    };
    if alike.len() > 1 {
        let note = format!("This is one of {} steps that are alike, drawn as one.", alike.len());
        sections[0].items.push(Item::Aside(note.into()));
    }
    sections.retain(|section| !section.items.is_empty());
    sections
}

/// What the page's glossary calls the action with this name.
pub(super) fn term(name: &str) -> String {
    format!("action:{}", name.trim_start_matches("clang-"))
}

fn about_action(run: &Run, id: ActionId) -> Vec<Section> {
    let action = &run.graph[id];
    let tags = [action.side.prefix(), action.arch.as_deref().unwrap_or_default().to_owned()];
    let tags: String =
        tags.iter().filter(|tag| !tag.is_empty()).flat_map(|tag| [" · ", tag]).collect();
    let mut selected = vec![
        Item::Line(prose![Piece::Strong(format!("{id} {}", action.class.name())), tags]),
        Item::Line(purpose(run, action)),
    ];
    if let Class::Offload(targets) | Class::Unbundle(targets) = &action.class {
        selected.extend(targets.iter().take(LISTED).map(|target| Item::Aside(describe(target))));
    }
    selected.push(Item::Term(term(action.class.name())));
    let jobs: Vec<&Job> = run.jobs.iter().filter(|job| job.actions.contains(&id)).collect();
    let printed = Item::Listing(format!("{id}: {}", phases::line(&run.graph, id)));
    vec![
        Section::new("Selected", selected),
        Section::new("Why it is here", reasons(run, &action.reasons)),
        Section::new("Runs as", runs_as(run, id, &jobs)),
        Section::new("As clang prints it", [printed]),
    ]
}

fn about_job(run: &Run, job: &Job) -> Vec<Section> {
    let tags = [Some(&job.triple), job.arch.as_ref()].into_iter().flatten();
    let tags: String = tags.filter(|tag| !tag.is_empty()).flat_map(|tag| [" · ", tag]).collect();
    let mut selected = vec![Item::Line(prose![Piece::Strong(job.tool.to_string()), tags])];
    if !job.actions.is_empty() {
        let names =
            job.actions.iter().map(|&id| format!("{id} {}", run.graph[id].class.name()).into());
        selected.push(Item::Line(prose!["One process does ", list(names, LISTED), "."]));
    }
    selected.extend(boundaries(run, job));
    let last = job.actions.last().map(|&last| &run.graph[last].reasons[..]);
    let command = Some(words::join(job.command.iter().map(String::as_str)));
    let files = |files: &[File]| (!files.is_empty()).then(|| Item::Line(file_list(files)));
    vec![
        Section::new("Selected", selected),
        Section::new("Why it is here", reasons(run, last.unwrap_or_default())),
        Section::new("Reads", files(&job.inputs)),
        Section::new("Writes", files(&job.outputs)),
        Section::new("Command", command.filter(|it| !it.is_empty()).map(Item::Listing)),
    ]
}

/// What an action does, in a sentence.
fn purpose(run: &Run, action: &Action) -> Prose {
    let is_device = action.side.device().is_some();
    let is_ptx = output_words(run, action).contains("PTX");
    Prose::from(match (&action.class, action.output) {
        (Class::Input { name, is_file: true }, _) => {
            return prose![
                "Stands for ",
                code(&**name),
                ", read as ",
                code(action.output_name()),
                "."
            ];
        }
        (Class::Input { .. }, _) => "Stands for an option that is passed to the linker.",
        (Class::BindArch(_), _) => "Has all that it needs built for one architecture.",
        (Class::Offload(_), _) => {
            "Says which toolchain and architecture each of its inputs is for."
        }
        (Class::Preprocess, FileType::Dependencies) => "Lists the files that the source includes.",
        (Class::Preprocess, _) => "Expands includes and macros.",
        (Class::Precompile, _) => "Parses a header or a module interface, and saves the result.",
        (Class::Analyze, _) => "Runs the static analyzer.",
        (Class::Migrate, _) => "Rewrites Objective-C for automatic reference counting.",
        (Class::Compile, FileType::Nothing) => "Parses and checks the source, and writes nothing.",
        (Class::Compile, output) if output.is_llvm() => {
            "Turns its input into LLVM IR, not yet optimised."
        }
        (Class::Compile, _) => "Parses the source, and writes what was asked for in place of IR.",
        (Class::Backend, output) if output.is_llvm() => "Optimises the IR, and leaves it as IR.",
        (Class::Backend, _) if is_ptx => "Optimises the device IR and turns it into PTX.",
        (Class::Backend, _) => "Optimises the IR and turns it into assembly.",
        (Class::Assemble, _) => "Turns assembly into machine code in an object file.",
        (Class::Link, FileType::CudaFatbin | FileType::HipFatbin) => {
            "Gathers each architecture's code in one fat binary. Nothing is really linked."
        }
        (Class::Link, FileType::Object) => {
            "Wraps the device images in an object file for the host."
        }
        (Class::Link, _) if is_device => "Links device code into what one GPU can load.",
        (Class::Link, _) => "Links objects and libraries into a program or a shared library.",
        (Class::StaticLib, _) => "Gathers objects in an archive.",
        (Class::Lipo, _) => "Gathers each architecture's file in one universal file.",
        (Class::Dsymutil, _) => "Collects the objects' debug information beside the program.",
        (Class::VerifyDebugInfo, _) => "Checks the debug information with dwarfdump.",
        (Class::VerifyPch, _) => "Checks that a precompiled header is still up to date.",
        (Class::Bundle, _) => {
            "Puts files for several targets into one, each under its target's name."
        }
        (Class::Unbundle(_), _) => "Takes a bundle apart, into one file for each of these targets.",
        (Class::Package, _) => "Packs the device outputs into one file for the host to embed.",
        (Class::LinkerWrapper, _) => {
            "Links the device code that it finds in objects, then runs the host's linker."
        }
        (Class::Other(_), _) => {
            "Clang 21 has no such step, and Cutaway does not know what it does."
        }
    })
}

fn describe(target: &OffloadTarget) -> Prose {
    let side = target.device.map_or("The host".into(), |kind| format!("{} device", kind.title()));
    let arch = target.arch.as_deref().filter(|arch| !arch.is_empty());
    let arch = arch.map(|arch| prose![", ", code(arch)]).unwrap_or_default();
    prose![side, ": ", code(&*target.triple), arch]
}

/// The first reason is the particular one, and the rest are those of the whole pipeline.
fn reasons(run: &Run, reasons: &[Reason]) -> Vec<Item> {
    let each = reasons.iter().take(LISTED).enumerate();
    each.map(|(at, &why)| if at == 0 { Item::Line } else { Item::Aside }(sentence(run, why)))
        .collect()
}

fn sentence(run: &Run, reason: Reason) -> Prose {
    let arg =
        reason.arg.zip(run.line.as_ref()).map_or("A default", |(arg, line)| line.written(arg));
    let template = reason.rule.sentence().replace("{}", "`{}`");
    let pieces = template.split('`').enumerate().filter(|(_, words)| !words.is_empty());
    let piece = |(at, words): (usize, &str)| match words {
        "{}" => code(arg),
        _ if at % 2 == 1 => code(words),
        _ => words.into(),
    };
    Prose(pieces.map(piece).collect())
}

fn runs_as(run: &Run, id: ActionId, jobs: &[&Job]) -> Vec<Item> {
    let Some(job) = jobs.first() else {
        let is_work = !matches!(
            run.graph[id].class,
            Class::Input { .. } | Class::BindArch(_) | Class::Offload(_)
        );
        let none = "No process. It only gives the plan its structure.";
        return Vec::from_iter((!is_work).then(|| Item::Line(none.into())));
    };
    let others = job.actions.iter().filter(|&&other| other != id).map(|id| id.to_string().into());
    let company = match job.actions.len() {
        1 => Prose::from(" of its own"),
        _ => prose![" with ", list(others, LISTED)],
    };
    let tool = code(if &*job.tool == "clang" { "clang -cc1" } else { &job.tool });
    let mut items = vec![Item::Line(prose!["One ", tool, " job", company, "."])];
    items.extend(boundaries(run, job));
    items.push(Item::Line(prose!["The job writes ", file_list(&job.outputs), "."]));
    if jobs.len() > 1 {
        items.push(Item::Aside(
            format!("It is done in {} in all.", count(jobs.len(), "job")).into(),
        ));
    }
    items
}

/// Why a job does not take in the action before it, or the one after.
fn boundaries(run: &Run, job: &Job) -> Vec<Item> {
    let last = job.actions.last().copied();
    let next =
        run.jobs.iter().find(|next| next.apart.is_some_and(|(before, _)| Some(before) == last));
    let explain = |job: &Job| {
        let (before, why) = job.apart?;
        let parted = format!(", so {before} and {} are separate jobs.", job.actions.first()?);
        Some(Item::Line(prose![sentence(run, why), parted]))
    };
    [Some(job), next].into_iter().flatten().filter_map(explain).collect()
}

fn file_list(files: &[File]) -> Prose {
    let names = files.iter().map(|file| match file {
        File::Path(path) if &**path == "-" => "standard output".into(),
        File::Path(path) => code(&**path),
        File::LinkerOption => "an option".into(),
        File::Nothing => "nothing".into(),
    });
    list(names, LISTED)
}
