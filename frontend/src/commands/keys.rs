//! How the table writes keys.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// Stands for Command on a Mac, and for Control elsewhere. Either works on both.
const MOD: &str = "Mod+";

/// Alternatives with spaces between them, such as `Mod+K` or `< >`. A capital letter means its
/// key without Shift.
#[derive(Clone, Copy)]
pub struct Keys(pub &'static str);

impl Keys {
    pub(super) fn include(self, event: &KeyboardEvent) -> bool {
        let key = event.key();
        // Which signs need Shift depends on the keyboard's layout.
        let is_shifted = event.shift_key() && key.starts_with(char::is_alphabetic);
        let prefix = match (event.ctrl_key() || event.meta_key(), is_shifted) {
            (true, true) => "Mod+Shift+",
            (true, false) => MOD,
            (false, true) => return false,
            (false, false) => "",
        };
        let mut wanted = self.0.split_whitespace().filter_map(|it| it.strip_prefix(prefix));
        !event.alt_key() && wanted.any(|it| it.eq_ignore_ascii_case(&key))
    }

    /// As they are written on this machine's keyboard.
    pub fn caps(self) -> Vec<String> {
        let is_mac = window().navigator().platform().is_ok_and(|it| it.starts_with("Mac"));
        let modifier = if is_mac { "⌘" } else { "Ctrl+" };
        let cap =
            |key: &str| key.strip_prefix(MOD).map_or(key.into(), |it| [modifier, it].concat());
        self.0.split_whitespace().map(cap).collect()
    }
}
