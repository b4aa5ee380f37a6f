//! A real server on a port of its own, with folders of its own.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use cutaway_core::protocol::{self, NewLink, RunRequest, RunResult, route};
use cutaway_core::workspace::{Compilation, CompileRequest, Input, Language, Workspace};
use rustix::process::{Pid, Signal, kill_process};
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

use super::cutaway;

pub struct Server {
    process: Child,
    /// It ends with a slash.
    pub url: String,
    /// The secret of `cutaway open`, which goes with every request.
    pub token: Option<String>,
    /// Holds `links.db`, `log` and `scratch`.
    pub home: TempDir,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

/// What can be sent to the route that compiles.
pub trait Compilable {
    fn body(&self) -> String;
}

impl Compilable for Input {
    fn body(&self) -> String {
        serde_json::to_string(self).unwrap()
    }
}

impl Compilable for CompileRequest {
    fn body(&self) -> String {
        self.to_json()
    }
}

impl<T: Compilable> Compilable for &T {
    fn body(&self) -> String {
        T::body(self)
    }
}

impl Reply {
    /// The body of a reply that must be a success.
    #[track_caller]
    pub fn json<T: DeserializeOwned>(&self) -> T {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{self:?}");
    }
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// A server with these settings, named as in the configuration file.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        let variables =
            settings.iter().map(|(key, value)| (format!("CUTAWAY_{}", key.to_uppercase()), value));
        Self::launch(cutaway().args(["serve", "--listen", "127.0.0.1:0"]).envs(variables))
    }

    /// Starts any command that serves, and waits for its address.
    pub fn launch(command: &mut Command) -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("scratch")).unwrap();
        if command.get_envs().all(|(name, _)| name != "CUTAWAY_DATABASE") {
            command.env("CUTAWAY_DATABASE", sqlite(home.path()));
        }
        command.env("CUTAWAY_SCRATCH", home.path().join("scratch")).env("BROWSER", "true");
        let log = fs::File::create(home.path().join("log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().trim_start_matches("Cutaway is at ").split('#').next().unwrap();
        let (url, token) = address.split_once("?token=").unzip();
        let (url, token) = (url.unwrap_or(address).to_owned(), token.map(str::to_owned));
        let server = Self { process, url, token, home };
        assert!(server.url.starts_with("http://"), "{}", server.log());
        server
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    /// `HOST:PORT`
    pub fn address(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    /// A GET, or a POST if there is a body.
    pub fn try_send(
        &self,
        path: &str,
        headers: &[(&str, &str)],
        body: Option<&str>,
    ) -> Result<Reply, ureq::Error> {
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let agent = config.build().new_agent();
        let mut request = Request::builder().uri(format!("{}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (parts, mut body) = match body {
            Some(body) => agent.run(request.method("POST").body(body)?),
            None => agent.run(request.body(())?),
        }?
        .into_parts();
        let body = body.with_config().limit(u64::MAX).read_to_string()?;
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body })
    }

    pub fn send(&self, path: &str, headers: &[(&str, &str)], body: Option<&str>) -> Reply {
        self.try_send(path, headers, body).unwrap_or_else(|error| panic!("{error}\n{}", self.log()))
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(path, &[], None)
    }

    pub fn post(&self, path: &str, body: &str) -> Reply {
        self.send(path, &[("content-type", "application/json")], Some(body))
    }

    /// The id of the first version of a program that takes a language.
    #[track_caller]
    pub fn compiler(&self, program: &str, language: Language) -> String {
        let listed: protocol::Server = self.get(route::SERVER).json();
        let taking = listed.compilers.into_iter().filter(|it| it.languages.contains(&language));
        taking.map(|it| it.identity.id).find(|id| id.starts_with(program)).unwrap()
    }

    pub fn ask_to_compile(&self, request: &impl Compilable) -> Reply {
        self.post(route::COMPILE, &request.body())
    }

    #[track_caller]
    pub fn compile(&self, request: &impl Compilable) -> Compilation {
        self.ask_to_compile(request).json()
    }

    #[track_caller]
    pub fn run(&self, input: Input, arguments: &str, stdin: &str) -> RunResult {
        let request = RunRequest { input, arguments: arguments.into(), stdin: stdin.into() };
        self.post(route::RUN, &serde_json::to_string(&request).unwrap()).json()
    }

    #[track_caller]
    pub fn share(&self, workspace: &Workspace) -> NewLink {
        self.post(route::LINKS, &workspace.to_json()).json()
    }

    pub fn link(&self, id: &str) -> Reply {
        self.get(&format!("{}/{id}", route::LINKS))
    }

    /// The value of one series, which is 0 until it has been counted.
    pub fn metric(&self, series: &str) -> u64 {
        let metrics = self.get("metrics").body;
        let value = metrics.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.map_or(0, |value| value.parse().unwrap())
    }

    /// Asks for a compile without waiting. Dropping the connection gives up on it.
    pub fn start_compiling(&self, request: &impl Compilable) -> TcpStream {
        self.start_posting(route::COMPILE, &request.body())
    }

    /// Likewise, for any route.
    pub fn start_posting(&self, path: &str, body: &str) -> TcpStream {
        let head = format!("POST /{path} HTTP/1.1\r\nHost: localhost");
        let mut connection = TcpStream::connect(self.address()).unwrap();
        write!(connection, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        connection
    }

    /// The scratch folders that there are now.
    pub fn jobs(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("scratch")).unwrap().map(|job| job.unwrap().path()).collect()
    }

    /// How many processes work in one of its scratch folders, removed or not.
    pub fn compiler_processes(&self) -> usize {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let folders =
            processes.filter_map(|process| fs::read_link(process.path().join("cwd")).ok());
        folders.filter(|folder| folder.starts_with(self.path("scratch"))).count()
    }

    /// Checks that the server's own process has never had 100 MB.
    #[track_caller]
    pub fn assert_stayed_small(&self) {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 100_000, "{peak}");
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// The URL of a database in `folder`.
pub fn sqlite(folder: &Path) -> String {
    format!("sqlite://{}/links.db", folder.display())
}

/// Waits for something that must happen. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
