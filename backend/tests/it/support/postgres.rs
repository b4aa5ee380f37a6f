//! A real PostgreSQL, in a temporary folder and on a port of its own.

use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use super::finish;
use super::server::eventually;

const NOBODY: u32 = 65534;

pub struct Postgres {
    process: Option<Child>,
    port: String,
    home: TempDir,
}

impl Postgres {
    pub fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        if geteuid().is_root() {
            chown(home.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let port =
            TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let mut postgres = Self { process: None, port, home };
        let flags =
            ["--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale"];
        let made = finish(postgres.command("initdb").args(flags), b"");
        assert_eq!(made.status, 0, "{made:?}");
        postgres.start();
        postgres
    }

    /// PostgreSQL does not run as root, so root runs it as `nobody`. That user is allowed to read
    /// any file, since the toolchain is in root's home, and to write only its own.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        if geteuid().is_root() {
            command = Command::new("setpriv");
            command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}")]);
            command.args(["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]);
            command.args(["--securebits=+no_setuid_fixup", "--clear-groups", program]);
        }
        command.current_dir(&self.home).args(["-D", "data"]);
        command
    }

    pub fn url(&self) -> String {
        format!("postgres://test@127.0.0.1:{}/postgres", self.port)
    }

    pub fn start(&mut self) {
        let mut server = self.command("postgres");
        server.args(["-h", "127.0.0.1", "-p", &self.port, "-k", ""]);
        let process = self.process.insert(server.stderr(Stdio::null()).spawn().unwrap());
        eventually(|| {
            assert!(process.try_wait().unwrap().is_none(), "PostgreSQL did not start");
            finish(
                Command::new("pg_isready").args([
                    "-h",
                    "127.0.0.1",
                    "-p",
                    &self.port,
                    "-U",
                    "test",
                ]),
                b"",
            )
            .status
                == 0
        });
    }

    /// Stops it at once, as a crash would.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            kill_process(Pid::from_child(&process), Signal::QUIT).ok();
            process.wait().unwrap();
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}
