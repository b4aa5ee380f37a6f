mod grammar;
mod structure;
mod words;
