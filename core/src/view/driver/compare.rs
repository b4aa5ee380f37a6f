//! The second command line of a comparison: where it starts from, and how it differs.

use rustc_hash::FxHashMap;

use super::Run;
use crate::driver::args::{Arg, CommandLine, words};
use crate::driver::offload::OffloadKind;

impl Run {
    /// The one command that was read from `written`, on one line. Reading it gives the same plan.
    /// Clang's own output has none.
    pub fn command_line(&self, written: &str) -> String {
        if self.origin == super::Origin::Pasted {
            return String::new();
        }
        let line = match CommandLine::find(written) {
            Ok((program, arguments)) => {
                let name = words::commands(program.span.of(written)).unwrap_or_default().concat();
                words::join(name.iter().chain(&arguments).map(AsRef::as_ref))
            }
            Err(_) => written.trim().to_owned(),
        };
        line.replace(['\r', '\n'], " ")
    }
}

/// The arguments that only `a` has, and those that only `b` has. Two spellings of one option count
/// as the same. There are none unless both runs are of command lines that could be read.
pub fn differing_flags(a: &Run, b: &Run) -> [Vec<String>; 2] {
    let (Some(a), Some(b)) = (&a.line, &b.line) else { return Default::default() };
    [only_in(a, b), only_in(b, a)]
}

fn only_in(line: &CommandLine, other: &CommandLine) -> Vec<String> {
    let meaning = |arg: &Arg| (arg.option(), arg.values.clone());
    let mut unmatched: FxHashMap<_, usize> = FxHashMap::default();
    for arg in &other.args {
        *unmatched.entry(meaning(arg)).or_default() += 1;
    }
    let mut only = Vec::new();
    for (id, arg) in line.args.iter().enumerate() {
        match unmatched.get_mut(&meaning(arg)).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => {
                let written = words::commands(line.written(id)).unwrap_or_default().concat();
                only.push(words::join(written.iter().map(AsRef::as_ref)));
            }
        }
    }
    only
}

/// A flag whose effect on this run is worth a look: the other offloading driver, if there is one.
pub fn variation(run: &Run) -> &'static str {
    let device = |kind| run.graph.actions.iter().any(|action| action.side.device() == Some(kind));
    let asks =
        |flag, other| run.line.as_ref().and_then(|line| line.switch(flag, &[other])).is_some();
    let (new, old) = ("--offload-new-driver", "--no-offload-new-driver");
    match (device(OffloadKind::Cuda), device(OffloadKind::Hip)) {
        (true, _) if asks(old, new) => new,
        (true, _) => old,
        (_, true) if asks(new, old) => old,
        (_, true) => new,
        _ => "-flto",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::printed::phases;
    use crate::workspace::{Input, Language};

    #[test]
    fn the_command_of_a_log_is_put_on_one_line() {
        let log = "make: Entering directory '/src'\r\n[1/2] cd x && ccache \"/my bin/clang++\" \\\r\n  \
            -O2 '-DS=\"a b\"' -c a.c 2>&1 | tee log\r\nar rcs lib.a a.o\r\ncc -c b.c\r\n";
        let run = Run::read(log);
        let line = run.command_line(log);
        assert_eq!(line, "'/my bin/clang++' -O2 '-DS=\"a b\"' -c a.c");
        let again = Run::read(&line);
        assert!(phases::each_line(&again.graph).eq(phases::each_line(&run.graph)));
        assert_eq!(differing_flags(&run, &again), [[""; 0]; 2]);
    }

    #[test]
    fn flags_stay_without_the_file_that_they_are_for() {
        let flags = "-O2\n-c";
        let run = Run::of_source(flags, &Input::new(Language::C, "", flags));
        assert_eq!(run.command_line(flags), "-O2 -c");
    }

    #[test]
    fn differing_flags_are_named_as_they_are_written() {
        let a = Run::read("clang -c k.cu -I \\\n inc -Iboth --cuda-gpu-arch=sm_70 -g -g");
        let b = Run::read("clang -flto -c k.cu -I both --offload-arch=sm_70 -g");
        assert_eq!(differing_flags(&a, &b), [vec!["-I inc", "-g"], vec!["-flto"]]);
    }
}
