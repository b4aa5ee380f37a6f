//! `cutaway links`: export, import and delete.

use std::fs::File;
use std::io::{BufRead, BufReader, Write, stdin};

use anyhow::{Context, Result, ensure};
use cutaway_core::workspace::{LinkError, Workspace};

use super::settings::Settings;
use super::source::Source;
use crate::links::{Link, Location, Store, id_of};

/// Exports, imports and deletes short links.
#[derive(clap::Args)]
pub struct Links {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Prints every link, as one line of JSON each.
    Export,
    /// Adds the links of an export. Those that are there already stay as they are.
    Import {
        file: Source,
        /// Believe the export about which outputs a server made itself, as for your own backup.
        #[arg(long)]
        trust: bool,
    },
    /// Deletes links.
    Delete {
        /// A link's id, or its whole address.
        #[arg(required = true, value_name = "LINK")]
        links: Vec<String>,
    },
}

impl Links {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let location = Location::parse(self.settings.load()?.database.as_deref())?;
        if let Location::Sqlite(path) = &location
            && !matches!(self.action, Action::Import { .. })
        {
            ensure!(path.exists(), "there is no database at {}", path.display());
        }
        tokio::runtime::Runtime::new()?.block_on(async {
            let store = Store::new(location)?;
            let done = match self.action {
                Action::Export => export(&store, out).await,
                Action::Import { file, trust } => import(&store, &file, trust).await,
                Action::Delete { links } => delete(&store, &links).await,
            };
            store.close().await;
            done
        })
    }
}

async fn export(store: &Store, out: &mut dyn Write) -> Result<()> {
    let mut links = store.after("").await?;
    while let Some(last) = links.last() {
        for link in &links {
            serde_json::to_writer(&mut *out, link)?;
            writeln!(out)?;
        }
        links = store.after(&last.id).await?;
    }
    Ok(())
}

/// Reads a line at a time, since an export can be larger than memory.
async fn import(store: &Store, file: &Source, trust: bool) -> Result<()> {
    let lines: Box<dyn BufRead> = match file {
        Source::Stdin => Box::new(stdin().lock()),
        Source::Path(path) => Box::new(BufReader::new(
            File::open(path).with_context(|| format!("cannot read {file}"))?,
        )),
    };
    let mut count = 0;
    for (line, number) in lines.lines().zip(1..) {
        let link = line.map_err(Into::into).and_then(|line| read_link(&line));
        let place = || format!("{file}:{number} (the {count} links before it were imported)");
        if let Some(link) = link.with_context(place)? {
            store.put(&Link { made_here: link.made_here && trust, ..link }).await?;
            count += 1;
        }
    }
    eprintln!("links imported: {count}");
    Ok(())
}

fn read_link(line: &str) -> Result<Option<Link>> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() {
        return Ok(None);
    }
    let link: Link = serde_json::from_str(line).context("this is not an exported link")?;
    ensure!(link.id == id_of(&link.document), "the content does not belong to the id {}", link.id);
    match Workspace::from_json(&link.document) {
        // It will open once this server is upgraded.
        Ok(_) | Err(LinkError::Newer(_)) => Ok(Some(link)),
        Err(error) => Err(error.into()),
    }
}

async fn delete(store: &Store, links: &[String]) -> Result<()> {
    let mut missing = Vec::new();
    for link in links {
        let path = link.split(['?', '#']).next().unwrap_or(link);
        if !store.delete(path.rsplit('/').next().unwrap_or(path)).await? {
            missing.push(link.as_str());
        }
    }
    ensure!(missing.is_empty(), "there is no such link: {}", missing.join(", "));
    Ok(())
}
