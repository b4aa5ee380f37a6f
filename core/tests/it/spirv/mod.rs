mod grammar;
mod words;
