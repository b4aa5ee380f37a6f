//! The input's files, of which the editor holds one at a time.

use cutaway_core::session::Relink;
use cutaway_core::workspace::File;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::App;

impl App {
    /// The name of the file in the editor.
    pub fn edited_name(self) -> String {
        self.edited(|file| &file.name)
    }

    /// The name of the file whose lines the IR is linked to.
    pub fn linked_name(self) -> String {
        self.edited(File::linked_name)
    }

    fn edited(self, name: fn(&File) -> &str) -> String {
        let setting = self.read_setting(File::SETTING);
        self.input.read().edited(setting.as_ref()).map_or("", name).to_owned()
    }

    /// Puts a file in the editor. If it is a unit, its module is shown.
    pub fn show_file(self, name: String) {
        self.set_edited(&name);
        let shown = self.shown_output(|output| output.name.clone()).unwrap_or("ir".into());
        let module = self.input.with(|input| {
            let is_another = input.units().contains(&&*name) && input.unit_of(&shown) != name;
            is_another.then(|| input.module_of(&name, &shown))
        });
        match module {
            Some(module) => self.show_output(module),
            None if self.language.get().needs_compiler() => {
                let relink = Relink(self.linked_name());
                spawn_local(async move {
                    self.ask(relink).await;
                    self.subject.notify();
                });
            }
            None => {}
        }
    }

    /// Shows a module, with its unit in the editor.
    pub fn show_module(self, name: String) {
        let unit =
            self.input.with(|it| (it.units().len() > 1).then(|| it.unit_of(&name).to_owned()));
        unit.inspect(|unit| self.set_edited(unit));
        self.show_output(name);
    }

    fn set_edited(self, name: &str) {
        self.set_setting(File::SETTING, (name != self.file_name()).then(|| name.to_owned()));
    }

    /// Adds files, in place of any with the same names, and puts the last in the editor.
    pub fn add_files(self, files: Vec<File>) {
        let Some(last) = files.last().map(|file| file.name.clone()) else { return };
        self.edit(|input| {
            for file in files {
                match input.files.iter_mut().find(|known| known.name == file.name) {
                    Some(known) => *known = file,
                    None => input.files.push(file),
                }
            }
        });
        self.replaced.set(false);
        self.show_file(last);
    }

    /// Gives a file a name that no other has.
    pub fn rename_file(self, old: &str, new: String) {
        self.edit(|input| _ = input.rename(old, &new));
        self.show_file(new);
    }

    /// Removes a file, as a step that Back undoes.
    pub fn close_file(self, name: &str) {
        self.add_draft();
        self.edit(|input| input.remove(name));
        self.show_file(self.edited_name());
    }
}
