//! Finds the flags of a build that another compiler lacks, from what that compiler says of them.

use cutaway_core::driver::args::{self, words};

/// The words with which clang and GCC turn down a flag.
const COMPLAINTS: [&str; 8] = [
    "bad value",
    "invalid value",
    "no option",
    "not supported",
    "unknown",
    "unrecognized",
    "unsupported",
    "not recognized",
];

/// Takes out of `flags` those that `log` complains of and that `may_drop`. Each that it returns is an
/// option with its values.
pub fn take(flags: &mut Vec<String>, log: &str, may_drop: impl Fn(&str) -> bool) -> Vec<String> {
    let complaints = Vec::from_iter(log.lines().filter_map(quoted_parts));
    let is_lacking = |argument: &&[String]| {
        may_drop(&argument[0]) && complaints.iter().any(|quoted| names(quoted, argument))
    };
    let (lacking, kept): (Vec<_>, Vec<_>) = args::split(flags).into_iter().partition(is_lacking);
    let lacking = Vec::from_iter(lacking.iter().map(|argument| argument.join(" ")));
    *flags = kept.concat();
    lacking
}

/// A sentence without its full stop that names what a compiler was not given.
pub fn describe(compiler: &str, dropped: &[String]) -> String {
    format!("{compiler} lacks these flags of the build, which are left out: {}", dropped.join(" "))
}

/// What a line quotes, if it is a complaint about the command line.
fn quoted_parts(line: &str) -> Option<Vec<&str>> {
    let complaint = line.split("did you mean").next()?;
    let is_about_flags =
        !words::is_diagnostic(line) && COMPLAINTS.iter().any(|it| complaint.contains(it));
    is_about_flags.then(|| complaint.split('\'').skip(1).step_by(2).collect())
}

/// A complaint quotes a flag whole, or the option and the value apart, or a machine's name alone.
fn names(quoted: &[&str], argument: &[String]) -> bool {
    let flag = argument[0].as_str();
    let (option, value) = flag.split_at(flag.find('=').map_or(flag.len(), |at| at + 1));
    let has_value = || value.split(',').any(|part| quoted.contains(&part));
    match quoted {
        _ if quoted.contains(&flag) || quoted.contains(&&*argument.join(" ")) => true,
        // The second is a target, as in "unsupported option '-mcpu=' for target 'x86_64'".
        [first, ..] if *first == option && option.starts_with("-m") => true,
        [_] if option.starts_with("-m") => has_value(),
        _ => quoted.contains(&option) && has_value(),
    }
}

#[cfg(test)]
mod tests {
    fn check(log: &str, expected: &[&str]) {
        let flags = "-O2 -Wlong-long -Wlogical-op -mtune=intel -mcpu=a53 -flto=thin -mllvm -x1 \
            -fsanitize=address -fsanitize=bounds-strict -DN=intel";
        let mut flags = Vec::from_iter(flags.split(' ').map(String::from));
        assert_eq!(super::take(&mut flags, log, |_| true), expected, "{log}");
    }

    #[test]
    fn each_form_of_complaint_names_its_flag() {
        check(
            "warning: unknown warning option '-Wlogical-op'; did you mean '-Wlong-long'?",
            &["-Wlogical-op"],
        );
        check("error: unknown target CPU 'intel'", &["-mtune=intel"]);
        check("clang: error: unsupported option '-mcpu=' for target 'x86_64'", &["-mcpu=a53"]);
        check(
            "clang: error: unsupported argument 'bounds-strict' to option '-fsanitize='",
            &["-fsanitize=bounds-strict"],
        );
        check("cc1: error: unrecognized argument to '-flto=' option: 'thin'", &["-flto=thin"]);
        check("gcc: error: unrecognized command-line option '-mllvm'", &["-mllvm -x1"]);
    }

    #[test]
    fn a_message_about_the_source_names_none() {
        check("a.c:3:1: error: unknown type name 'intel'", &[]);
    }
}
