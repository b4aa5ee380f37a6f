//! Target triples: `arch-vendor-os-environment`, of which people leave out what they can.

use std::ops::Range;

use super::Name;

const ARCHITECTURES: &str = "x86_64 amd64 i386 i486 i586 i686 aarch64 arm thumb powerpc ppc riscv \
    mips sparc s390x systemz loongarch wasm nvptx amdgcn r600 spir avr bpf hexagon msp430 m68k \
    xtensa csky lanai ve xcore dxil";
const SYSTEMS: &str = "linux darwin macos ios tvos watchos xros visionos driverkit windows win32 \
    mingw cygwin freebsd netbsd openbsd dragonfly fuchsia solaris aix zos haiku hurd wasi \
    emscripten cuda nvcl amdhsa amdpal mesa3d rtems uefi vulkan ps4 ps5";
const ENVIRONMENTS: &str = "gnu musl android eabi msvc itanium cygnus simulator macabi ohos elf \
    macho coff";

fn is_among(part: &str, beginnings: &str) -> bool {
    beginnings.split(' ').any(|beginning| part.starts_with(beginning))
}

/// Each `--target=TRIPLE` and `-target TRIPLE` among flags: the words that it takes up, and the
/// triple. The last one counts. The other flags need not be ones that clang 21 knows.
pub fn named_in(words: &[impl AsRef<str>]) -> impl Iterator<Item = (Range<usize>, &str)> {
    words.iter().enumerate().filter_map(|(at, word)| match word.as_ref() {
        "-target" => Some((at..at + 2, words.get(at + 1)?.as_ref())),
        word => Some((at..at + 1, word.strip_prefix("--target=")?)),
    })
}

/// A triple with each part in its place. A part that was left out is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Triple {
    /// The architecture, such as `x86_64`.
    pub arch: String,
    vendor: String,
    os: String,
    environment: String,
}

impl Triple {
    /// Puts the parts that it recognises in their places, and the others in the places left.
    pub fn parse(text: &str) -> Self {
        let mut parts = text.splitn(4, '-');
        let arch = parts.next().unwrap_or_default().to_owned();
        let mut places = [""; 3];
        let mut next = 0;
        for part in parts {
            let usual = match part {
                _ if is_among(part, SYSTEMS) => 1,
                _ if is_among(part, ENVIRONMENTS) => 2,
                _ => 0,
            };
            let place = next.max(usual).min(2);
            (places[place], next) = (part, place + 1);
        }
        let [vendor, os, environment] = match places {
            ["none", "", environment] if !environment.is_empty() => ["", "none", environment],
            [vendor, os, _] if os.starts_with("mingw") => [vendor, "windows", "gnu"],
            [vendor, "cygwin", _] => [vendor, "windows", "cygnus"],
            [vendor, "windows" | "win32", ""] => [vendor, "windows", "msvc"],
            places => places,
        }
        .map(str::to_owned);
        Self { arch, vendor, os, environment }
    }

    /// As clang prints it, with `unknown` for the gaps.
    pub fn normalized(&self) -> Name {
        let parts = [&self.arch, &self.vendor, &self.os, &self.environment];
        let length = parts.iter().rposition(|part| !part.is_empty()).map_or(1, |last| last + 1);
        let parts = parts.map(|part| if part.is_empty() { "unknown" } else { part });
        parts[..length].join("-").into()
    }

    /// Whether LLVM has such an architecture.
    pub fn is_known(&self) -> bool {
        is_among(&self.arch, ARCHITECTURES)
    }

    /// Whether the architecture's name starts with one of these words.
    pub fn arch_is(&self, beginnings: &str) -> bool {
        is_among(&self.arch, beginnings)
    }

    /// Whether the system's name starts with one of these words.
    pub fn os_is(&self, beginnings: &str) -> bool {
        is_among(&self.os, beginnings)
    }

    /// Whether it names no system, as a microcontroller's does.
    pub fn is_bare(&self) -> bool {
        matches!(self.os.as_str(), "" | "none" | "unknown")
    }

    /// Whether its objects are Mach-O files, which can be universal.
    pub fn is_apple(&self) -> bool {
        self.os_is("darwin macos ios tvos watchos xros visionos driverkit")
            || self.environment == "macho"
    }

    /// Whether it is Windows with Microsoft's tools.
    pub fn is_msvc(&self) -> bool {
        self.environment.starts_with("msvc")
    }

    /// Whether it is Windows with MinGW's tools.
    pub fn is_mingw(&self) -> bool {
        self.os_is("windows") && self.environment == "gnu"
    }

    /// Whether it is Linux with the GNU C library.
    pub fn is_gnu_linux(&self) -> bool {
        self.os_is("linux") && matches!(self.environment.as_str(), "" | "gnu")
    }

    /// Whether it is one of NVIDIA's or AMD's GPUs.
    pub fn is_gpu(&self) -> bool {
        self.arch_is("nvptx amdgcn")
    }

    /// The architecture's name in Linux, for those that have two.
    pub fn machine(&self) -> &str {
        match self.arch.as_str() {
            "amd64" => "x86_64",
            "arm64" => "aarch64",
            arch => arch,
        }
    }

    /// Whether pointers have 64 bits.
    pub fn is_64_bit(&self) -> bool {
        (self.arch.contains("64") && !self.arch.ends_with("_32"))
            || self.arch_is("s390x systemz sparcv9 amdgcn bpf ve")
    }

    /// Moves to the sibling architecture that `-m32` or `-m64` asks for, if there is one.
    pub fn resize(&mut self, to_64_bit: bool) {
        const SIBLINGS: [(&str, &str, &str); 8] = [
            ("i386", "x86_64", "i386 i486 i586 i686 x86_64 amd64"),
            ("powerpcle", "powerpc64le", "powerpcle powerpc64le ppc64le"),
            ("powerpc", "powerpc64", "powerpc ppc"),
            ("arm", "aarch64", "arm aarch64"),
            ("riscv32", "riscv64", "riscv"),
            ("sparc", "sparcv9", "sparc"),
            ("wasm32", "wasm64", "wasm"),
            ("nvptx", "nvptx64", "nvptx"),
        ];
        let family = SIBLINGS.iter().find(|(_, _, members)| self.arch_is(members));
        if let Some(&(narrow, wide, _)) = family.filter(|_| self.is_64_bit() != to_64_bit) {
            self.arch = if to_64_bit { wide } else { narrow }.to_owned();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_find_their_places() {
        for (written, normalized) in [
            ("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
            ("aarch64-none-linux-gnu", "aarch64-none-linux-gnu"),
            ("arm-none-eabi", "arm-unknown-none-eabi"),
            ("riscv64-unknown-elf", "riscv64-unknown-unknown-elf"),
            ("x86_64-w64-mingw32", "x86_64-w64-windows-gnu"),
            ("i686-pc-win32", "i686-pc-windows-msvc"),
            ("wasm32-wasi", "wasm32-unknown-wasi"),
            ("nvptx64", "nvptx64"),
        ] {
            assert_eq!(&*Triple::parse(written).normalized(), normalized);
        }
    }
}
