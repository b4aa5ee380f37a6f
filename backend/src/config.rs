//! The server's settings: defaults, then one TOML file, then the environment.
//!
//! Each key `some_key` can be overridden by the variable `CUTAWAY_SOME_KEY`.
//! `docs/reference/hosting.md` lists them.

use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use cutaway_core::workspace::File;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::compilers::AddedCompiler;
use crate::sandbox::Limits;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The address to listen on.
    pub listen: SocketAddr,
    /// `sqlite://PATH` or `postgres://…`. Without it, a file in the user's data folder.
    pub database: Option<String>,
    /// The path that a reverse proxy leaves in front of ours.
    pub base_path: String,
    /// The app's address as users see it, where a proxy stands in front.
    pub public_url: Option<String>,
    /// How many proxies in front of us append to `X-Forwarded-For`.
    pub trusted_proxies: usize,
    /// Whether to serve other machines although compilers cannot be confined.
    pub allow_unsandboxed: bool,
    /// Whether users may run the programs that they write. Without the sandbox, they never may.
    pub run_programs: bool,
    /// How to write the log.
    pub log_format: LogFormat,
    /// The least that is logged: `error`, `warn`, `info`, `debug` or `trace`.
    pub log_level: String,
    /// A folder to serve in place of the built-in web app.
    pub web: Option<PathBuf>,
    /// A folder of lessons to offer beside the built-in ones.
    pub lessons: Option<PathBuf>,

    /// Installations to search for compilers, before the usual places.
    pub toolchains: Vec<PathBuf>,
    /// Compilers that no search would find.
    pub compilers: Vec<AddedCompiler>,
    /// What compilers, and so all users, may read besides the compilers' own files.
    pub readable: Vec<PathBuf>,
    /// Where to make scratch folders.
    pub scratch: Option<PathBuf>,

    /// How many compiles run at once.
    pub workers: NonZeroUsize,
    /// How many may wait. One address may hold three quarters of these places.
    pub queue: usize,
    /// How long one may wait.
    pub queue_seconds: u64,
    /// How long one may run.
    pub compile_seconds: u64,
    /// The memory of one compile.
    pub memory_mb: u32,
    /// The outputs of one compile.
    pub output_mb: u32,
    /// The body of one request, and so also one link.
    pub request_mb: u32,
    /// The cache of results.
    pub cache_mb: u32,
    /// The link database. At this size it takes no new link.
    pub database_mb: u32,
    /// Compile requests from one address.
    pub compiles_per_minute: NonZeroU32,
    /// New links from one address.
    pub links_per_minute: NonZeroU32,

    /// The file that these settings were read from.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// What `cutaway open` was given as `--profile`.
    #[serde(skip)]
    pub profile: Option<Arc<File>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    Text,
    Json,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: ([127, 0, 0, 1], 7420).into(),
            database: None,
            base_path: String::new(),
            public_url: None,
            trusted_proxies: 0,
            allow_unsandboxed: false,
            run_programs: true,
            log_format: LogFormat::Text,
            log_level: "info".into(),
            web: None,
            lessons: None,
            toolchains: Vec::new(),
            compilers: Vec::new(),
            readable: Vec::new(),
            scratch: None,
            workers: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            queue: 256,
            queue_seconds: 30,
            compile_seconds: 30,
            memory_mb: 1024,
            output_mb: 32,
            request_mb: 8,
            cache_mb: 64,
            database_mb: 4096,
            // A class of a hundred behind one address, each compiling every two seconds.
            compiles_per_minute: const { NonZeroU32::new(3000).unwrap() },
            links_per_minute: const { NonZeroU32::new(300).unwrap() },
            file: None,
            profile: None,
        }
    }
}

impl Config {
    /// Reads `file`, if there is one, and the environment.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let config = match file {
            Some(path) => {
                let read = || Ok(toml::from_str(&fs::read_to_string(path)?)?);
                let config: Result<Self> = read();
                config.with_context(|| format!("cannot read {}", path.display()))?
            }
            None => Self::default(),
        };
        let config = config.overridden(|name| env::var(name).ok())?.tidied()?;
        Ok(Self { file: file.map(Path::to_owned), ..config })
    }

    fn overridden(mut self, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let Value::Object(mut settings) = serde_json::to_value(&self)? else { return Ok(self) };
        for key in settings.keys().cloned().collect::<Vec<_>>() {
            let name = format!("CUTAWAY_{}", key.to_uppercase());
            let Some(text) = variable(&name) else { continue };
            let wrong = || format!("{name} has a value that cannot be used");
            settings[&key] = match settings[&key] {
                Value::Null | Value::String(_) => text.into(),
                _ => serde_json::to_value(text.parse::<toml::Value>().with_context(wrong)?)?,
            };
            self = serde_json::from_value(settings.clone().into()).with_context(wrong)?;
        }
        Ok(self)
    }

    /// Takes the slash off the ends of the base path and the public address.
    fn tidied(mut self) -> Result<Self> {
        let parts = self.base_path.split('/').filter(|part| !part.is_empty());
        self.base_path = parts.flat_map(|part| ["/", part]).collect();
        if let Some(url) = &mut self.public_url {
            let is_web = url.starts_with("http://") || url.starts_with("https://");
            ensure!(is_web, "public_url must begin with http:// or https://");
            url.truncate(url.trim_end_matches('/').len());
        }
        Ok(self)
    }

    /// The same for a project, whose units may be far larger than what is typed into a page. Each
    /// limit on a compile that has been left at its default is four times as large.
    pub fn for_project(mut self) -> Self {
        const ROOM: u32 = 4;
        let default = Self::default();
        if self.compile_seconds == default.compile_seconds {
            self.compile_seconds *= u64::from(ROOM);
        }
        for (size, default) in [
            (&mut self.memory_mb, default.memory_mb),
            (&mut self.output_mb, default.output_mb),
            (&mut self.request_mb, default.request_mb),
            (&mut self.cache_mb, default.cache_mb),
        ] {
            if *size == default {
                *size *= ROOM;
            }
        }
        self
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_secs(self.compile_seconds),
            memory: megabytes(self.memory_mb),
            output: megabytes(self.output_mb),
        }
    }
}

pub fn megabytes(count: u32) -> u64 {
    u64::from(count) << 20
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(variables: &[(&str, &str)]) -> Result<Config> {
        let file: Config = toml::from_str("queue = 5\ncache_mb = 7").unwrap();
        let find = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        file.overridden(find)?.tidied()
    }

    #[test]
    fn the_environment_overrides_the_file() {
        let config = with(&[
            ("CUTAWAY_QUEUE", "9"),
            ("CUTAWAY_BASE_PATH", "a/b/"),
            ("CUTAWAY_READABLE", "['/opt/x']"),
        ])
        .unwrap();
        assert_eq!((config.queue, config.cache_mb, config.base_path.as_str()), (9, 7, "/a/b"));
        assert_eq!(config.readable, [PathBuf::from("/opt/x")]);
    }

    #[test]
    fn a_wrong_value_names_its_variable() {
        for value in ["many", "0"] {
            let error = with(&[("CUTAWAY_WORKERS", value)]).unwrap_err();
            assert!(error.to_string().contains("CUTAWAY_WORKERS"), "{error}");
        }
    }

    #[test]
    fn the_manual_lists_every_setting() {
        let manual = include_str!("../../docs/reference/hosting.md");
        for key in serde_json::to_value(Config::default()).unwrap().as_object().unwrap().keys() {
            assert!(manual.contains(&format!("| `{key}` |")), "{key}");
        }
    }
}
