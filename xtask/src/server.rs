//! A running `cutaway serve`, to measure or to check.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempfile::TempDir;

pub struct Server {
    process: Child,
    address: String,
    /// The secret of `cutaway open`.
    token: String,
    _database: TempDir,
}

pub struct Reply {
    pub status: u16,
    pub has_retry_after: bool,
    pub body: String,
}

impl Server {
    /// Starts `cutaway`, on a free port and with an empty database.
    pub fn start(mut cutaway: Command) -> Result<Self> {
        cutaway.arg("serve");
        Self::launch(cutaway)
    }

    /// Likewise, on a project or a file.
    pub fn open(mut cutaway: Command, path: &Path) -> Result<Self> {
        cutaway.arg("open").arg(path).env("BROWSER", "true");
        Self::launch(cutaway)
    }

    fn launch(mut cutaway: Command) -> Result<Self> {
        let database = tempfile::tempdir()?;
        cutaway.args(["--listen", "127.0.0.1:0", "--database"]);
        cutaway.arg(format!("sqlite://{}/links.db", database.path().display()));
        let mut process =
            cutaway.env("CUTAWAY_LOG_LEVEL", "warn").stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no output")?).read_line(&mut line)?;
        let address = line.split('/').nth(2).context("the server did not start")?.to_owned();
        let token = line.trim().split_once("?token=").map_or("", |(_, token)| token).to_owned();
        Ok(Self { process, address, token, _database: database })
    }

    /// `HOST:PORT`
    pub fn address(&self) -> &str {
        &self.address
    }

    /// A figure of its memory in `/proc`, such as `VmRSS`.
    pub fn megabytes(&self, figure: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix(figure)?.strip_prefix(':'));
        Ok(line.context("no such figure")?.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
    }

    pub fn get(&self, path: &str) -> Result<Reply> {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: &serde_json::Value) -> Result<Reply> {
        self.send("POST", path, &body.to_string())
    }

    /// One HTTP/1.0 exchange on a connection of its own, so that no client's cost is measured.
    fn send(&self, method: &str, path: &str, body: &str) -> Result<Reply> {
        let headers = format!(
            "Host: localhost\r\nAuthorization: Bearer {}\r\nContent-Length: {}",
            self.token,
            body.len()
        );
        let mut connection = TcpStream::connect(&self.address)?;
        connection.write_all(
            format!("{method} /{path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes(),
        )?;
        Reply::read(&io::read_to_string(connection)?).context("the reply is not HTTP")
    }

    pub fn ask_to_compile(&self, language: &str, source: &str, flags: &str) -> Result<Reply> {
        let file = json!({ "name": "source", "text": source });
        self.post(
            "api/v1/compile",
            &json!({ "language": language, "files": [file], "flags": flags }),
        )
    }

    /// A compile that must succeed.
    pub fn compile(&self, language: &str, source: &str, flags: &str) -> Result<()> {
        let reply = self.ask_to_compile(language, source, flags)?;
        ensure!(reply.compiled(), "the compile failed: {}", reply.body);
        Ok(())
    }
}

impl Reply {
    fn read(reply: &str) -> Option<Self> {
        let (head, body) = reply.split_once("\r\n\r\n")?;
        let status = head.split(' ').nth(1)?.parse().ok()?;
        Some(Self {
            status,
            has_retry_after: head.contains("\nretry-after:"),
            body: body.to_owned(),
        })
    }

    pub fn compiled(&self) -> bool {
        self.status == 200 && self.body.contains("\"succeeded\":true")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
