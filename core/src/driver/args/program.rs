//! The compiler's own name, which affects the plan as an argument does.
//!
//! `clang++` reads `.c` files as C++, and `aarch64-linux-gnu-clang` has another default target.

use super::words::Word;
use crate::driver::triple::Triple;
use crate::text::Span;

/// Which compiler the driver imitates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// `gcc`.
    #[default]
    C,
    /// `g++`.
    Cxx,
    /// `cpp`, which only preprocesses.
    Preprocessor,
}

/// What the name in front of the arguments says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Where the name is.
    pub span: Span,
    /// Which compiler the driver imitates.
    pub mode: Mode,
    /// The default target that the name or its folder implies.
    pub target: Option<String>,
    /// How the named program differs from clang, if it does.
    pub caveat: Option<&'static str>,
}

const GCC: &str = "this is not clang; the plan is what clang would do with the same arguments";
const WRAPPER: &str = "this wrapper adds arguments of its own, which the plan does not know";
const OTHER_SYNTAX: &str = "this program's options are not modelled; they are read as clang's";

/// Names by their endings, longest first where one ends another.
const NAMES: [(&str, Mode, Option<&str>); 19] = [
    ("clang-cl", Mode::C, Some(OTHER_SYNTAX)),
    ("clang-cpp", Mode::Preprocessor, None),
    ("clang++", Mode::Cxx, None),
    ("clang", Mode::C, None),
    ("nvcc", Mode::Cxx, Some(OTHER_SYNTAX)),
    ("hipcc", Mode::Cxx, Some(WRAPPER)),
    ("mpicc", Mode::C, Some(WRAPPER)),
    ("mpicxx", Mode::Cxx, Some(WRAPPER)),
    ("mpic++", Mode::Cxx, Some(WRAPPER)),
    ("emcc", Mode::C, Some(WRAPPER)),
    ("em++", Mode::Cxx, Some(WRAPPER)),
    ("icx", Mode::C, Some(WRAPPER)),
    ("icpx", Mode::Cxx, Some(WRAPPER)),
    ("gcc", Mode::C, Some(GCC)),
    ("g++", Mode::Cxx, Some(GCC)),
    ("c++", Mode::Cxx, None),
    ("cc", Mode::C, None),
    ("cpp", Mode::Preprocessor, None),
    ("cl", Mode::C, Some(OTHER_SYNTAX)),
];

impl Program {
    /// The compiler that `word` names, if it names one.
    pub fn named(word: &Word) -> Option<Self> {
        let file = word.text.rsplit(['/', '\\']).next()?;
        let name = file.strip_suffix(".exe").unwrap_or(file);
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
        let (prefix, mode, caveat) = NAMES.iter().find_map(|&(ending, mode, caveat)| {
            let prefix = name.strip_suffix(ending)?;
            let is_vendors = ending.starts_with("clang") && matches!(prefix, "amd" | "arm");
            (prefix.is_empty() || prefix.ends_with('-') || is_vendors)
                .then_some((prefix, mode, caveat))
        })?;
        let prefix = prefix.trim_end_matches('-');
        let is_apples = ["Xcode", "CommandLineTools"].iter().any(|part| word.text.contains(part));
        let target = if Triple::parse(prefix).is_known() {
            Some(prefix)
        } else {
            is_apples.then_some("arm64-apple-darwin")
        };
        let target = target.map(str::to_owned);
        let is_option = word.text.starts_with('-') || word.text.contains('=');
        (!is_option).then_some(Self { span: word.span, mode, target, caveat })
    }

    /// Finds the compiler behind whatever a build tool put in front (`[3/9] ccache`, `libtool:
    /// compile:`, `env A=b`), and the words that follow it.
    pub fn find(words: &[Word]) -> Option<(Self, &[Word])> {
        let starts_with_arguments = words.first()?.text.starts_with('-');
        if starts_with_arguments {
            return None;
        }
        let mut candidates = words.iter().enumerate().filter(|&(at, _)| {
            // The language in `a.c -x c++` is no compiler, nor is the file in `-o cc`.
            let is_value =
                at > 0 && matches!(words[at - 1].text.as_str(), "-x" | "-o" | "-I" | "-L");
            // Bazel says `clang failed:` before it gives the command.
            !is_value && words.get(at + 1).is_none_or(|next| next.text != "failed:")
        });
        candidates.find_map(|(at, word)| Some((Self::named(word)?, &words[at + 1..])))
    }
}
