//! The Share menu.

/// A kind of link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// Stored by the server.
    Short,
    /// With the workspace in its fragment.
    SelfContained,
    /// An `<iframe>` around the shortest link that can be had.
    Embed,
}

/// Opening the menu makes and copies the usual link at once. Where a link would carry the user's
/// own files, it lists them instead, and waits for a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub local_files: Vec<String>,
    pub step: ShareStep,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ShareStep {
    Opening,
    WaitingForChoice,
    Making(Way),
    Made { way: Way, text: String, is_copied: bool },
    Failed { way: Way, reason: String },
}
