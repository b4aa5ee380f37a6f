//! The state that only shaders and SPIR-V have.

use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::view::spirv::Outline;
use leptos::prelude::*;

use super::App;

impl App {
    /// What is known of the module on screen, if it is SPIR-V.
    pub fn outline<T>(self, read: impl FnOnce(&Outline) -> T) -> Option<T> {
        self.module.read().as_ref()?.as_ref().ok()?.spirv.as_ref().map(read)
    }

    /// How ids are written, unless they are left as they came.
    pub fn naming(self) -> Option<Naming> {
        Naming::from_id(self.settings.read().get(Naming::SETTING)?)
    }

    pub fn set_naming(self, naming: Option<Naming>) {
        self.set_setting(Naming::SETTING, naming.map(|naming| naming.id().to_owned()));
        self.show_revision();
    }

    /// One of the input's options; empty if it is not set.
    pub fn option(self, key: &str) -> String {
        self.input.read().options.get(key).cloned().unwrap_or_default()
    }

    pub fn set_option(self, key: &str, value: String) {
        self.edit(|input| {
            input.options.insert(key.to_owned(), value);
            input.options.retain(|_, value| !value.is_empty());
        });
    }
}
