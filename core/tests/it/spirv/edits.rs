//! A history of edits belongs to a module, however its ids are written.

use cutaway_core::formats::Naming;
use cutaway_core::session::what_if::{Choices, WhatIf};
use cutaway_core::session::{Listing, Open, Opened, Request, Session};
use cutaway_core::text::Span;
use cutaway_core::view::format::Presentation;

const MODULE: &str = "\
OpCapability Shader
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%word = OpTypeInt 32 0
%one = OpConstant %word 1
%slot = OpTypePointer Function %word
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
%x = OpVariable %slot Function
; Written twice.
OpStore %x %one
%old = OpLoad %word %x ; kept
OpStore %x %old
OpReturn
OpFunctionEnd
";

const RAW: Option<Naming> = Some(Naming::Raw);
const FRIENDLY: Option<Naming> = Some(Naming::Friendly);

struct Screen {
    session: Session,
    opened: Opened,
    text: String,
}

fn open(text: &str, naming: Option<Naming>, history: Option<&str>) -> Screen {
    let (spirv, edits) = (Presentation::with(naming), history.map(Into::into));
    let mut session = Session::default();
    let opened = Open { text: text.into(), spirv, edits, ..Open::default() }.answer(&mut session);
    Screen { opened: opened.unwrap(), text: Listing.answer(&mut session), session }
}

impl Screen {
    /// The choices for the first instruction that starts so.
    fn choices(&mut self, start: &str) -> Choices {
        let start = self.text.find(start).unwrap();
        let span = Span::new(start, start + self.text[start..].find('\n').unwrap());
        WhatIf([span].into_iter().collect()).answer(&mut self.session)
    }

    fn press(mut self, start: &str, label: &str) -> String {
        let edits = self.choices(start).edits;
        edits.into_iter().find(|choice| choice.label == label).unwrap().history.unwrap()
    }
}

#[test]
fn edits_under_one_naming_show_under_every_other() {
    let erased = open(MODULE, RAW, None).press("OpStore", "Erase");
    let both = open(MODULE, FRIENDLY, Some(&erased)).press("OpStore", "Split the block before it");
    let expected = MODULE
        .replace("OpStore %x %one\n", "")
        .replace("OpStore %x %old", "OpBranch %split1\n%split1 = OpLabel\nOpStore %x %old");
    assert_eq!(open(MODULE, None, Some(&both)).text, expected);
    for (naming, constant) in [(RAW, "%3 = OpConstant %2 1"), (FRIENDLY, "%uint_1 = OpConstant")] {
        let Screen { text, opened, .. } = open(MODULE, naming, Some(&both));
        assert!(opened.edited && text.contains(constant) && text.contains("%split1"), "{text}");
        assert_eq!(text.matches("OpStore").count(), 1);
    }
}

#[test]
fn what_the_last_edit_did_is_told_in_the_names_on_screen() {
    let erased = open(MODULE, RAW, None).press("OpStore", "Erase");
    let told = open(MODULE, None, Some(&erased)).choices("OpStore").sections[0].to_string();
    assert!(told.contains("%old"), "{told}");
}

#[test]
fn a_history_does_not_fit_another_text_of_the_same_length() {
    let erased = open(MODULE, None, None).press("OpStore", "Erase");
    let other = MODULE.replace("%word 1", "%word 2");
    let Screen { opened, text, .. } = open(&other, None, Some(&erased));
    assert_eq!((opened.edited, opened.stale_edits, text), (false, true, other));
}

#[test]
fn undone_edits_still_fit_and_can_be_redone() {
    let erased = open(MODULE, None, None).press("OpStore", "Erase");
    let choices = open(MODULE, RAW, Some(&erased)).choices("OpStore");
    assert_eq!(choices.redo(), None);
    let mut undone = open(MODULE, RAW, choices.undo().unwrap().history.as_deref());
    assert!(!undone.opened.edited && !undone.opened.stale_edits);
    let choices = undone.choices("OpStore");
    assert_eq!((choices.undo(), &choices.redo().unwrap().history), (None, &Some(erased)));
}

#[test]
fn a_history_of_version_1_is_read_under_any_naming() {
    for made_under in [None, RAW] {
        let text = open(MODULE, made_under, None).text;
        let at = text.find("OpStore").unwrap();
        let old = text[at..].lines().next().unwrap();
        let header = text[..text.find("= OpFunction").unwrap()].rfind('%').unwrap();
        let history = serde_json::json!({
            "length": text.len(),
            "edits": [{
                "title": "Erase",
                "function": header,
                "change": { "erase": { "start": at, "end": at + old.len() } },
                "patches": [{ "at": at, "old": old, "new": "" }],
            }],
            "done": 1,
        });
        for naming in [None, FRIENDLY, RAW] {
            let text = open(MODULE, naming, Some(&history.to_string())).text;
            assert_eq!(text.matches("OpStore").count(), 1, "{text}");
        }
    }
}
