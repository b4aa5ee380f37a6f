//! What LLVM assumes of the C and C++ libraries' functions, from their names alone.
//!
//! It is less than one might think. That `malloc` allocates and that `strlen` only reads are
//! attributes, which a pass adds; before that pass has run, LLVM does not know them either.

use super::attributes::Flags;
use super::call::CallSite;
use super::function::Reader;
use super::types::Type;
use crate::ir::meaning::{Role, Size};

/// How the mangled names of the replaceable `operator new` and `operator delete` go on.
const NEW: [&str; 4] = ["", "RKSt9nothrow_t", "St11align_val_t", "St11align_val_tRKSt9nothrow_t"];
const SIZED_DELETE: [&str; 4] = ["j", "m", "jSt11align_val_t", "mSt11align_val_t"];

impl Reader<'_> {
    /// Adds what is known of a call of the external function `name`.
    pub fn library_function(&self, name: &str, site: &mut CallSite) {
        let opted_out =
            site.attributes.has(Flags::NO_BUILTIN) && !site.attributes.has(Flags::BUILTIN);
        let target = &self.parser.tables.types.target;
        let has_library = !target.is_amdgpu
            && !target.is_nvptx
            && !self.flags.contains(Flags::NO_BUILTINS_INSIDE);
        if opted_out || !has_library {
            return;
        }
        let after =
            |prefixes: &[&str]| prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
        let returns_pointer = matches!(site.result_type, Type::Pointer(_));
        if returns_pointer
            && after(&["_Znwm", "_Znam", "_Znwj", "_Znaj"]).is_some_and(|rest| NEW.contains(&rest))
        {
            site.call.role = Role::Allocate;
            site.attributes.size_arguments = [Some(0), None];
        } else if after(&["_ZdlPv", "_ZdaPv"])
            .is_some_and(|rest| NEW.contains(&rest) || SIZED_DELETE.contains(&rest))
        {
            site.call.role = Role::Free(0);
        } else {
            let sizes = self.argument_sizes(name, site);
            site.call
                .arguments
                .iter_mut()
                .zip(sizes)
                .for_each(|(argument, size)| argument.size = size);
        }
    }

    /// How many bytes a string or memory function reaches through its first two arguments.
    fn argument_sizes(&self, name: &str, site: &CallSite) -> [Size; 2] {
        let sized =
            |index, size: fn(u64) -> Size| self.length(site, index).map_or(Size::Onward, size);
        match name {
            "strcpy" | "strcat" | "strncat" => [Size::Onward; 2],
            "bcmp" if !self.parser.tables.types.target.has_bcmp => [Size::Anywhere; 2],
            "memcmp" | "bcmp" | "memchr" => [sized(2, Size::Exact); 2],
            "__memset_chk" | "__memcpy_chk" => [sized(2, Size::AtMost); 2],
            "strncpy" => [sized(2, Size::Exact), sized(2, Size::AtMost)],
            "memccpy" => [sized(3, Size::AtMost); 2],
            _ => [Size::Anywhere; 2],
        }
    }
}
