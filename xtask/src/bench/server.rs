//! The server on loopback, beside bare clang.

use std::sync::Barrier;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::{quantile, race, seconds};
use crate::project::{command, cutaway, output};
use crate::server::{Reply, Server};

/// Each source's name, language, flags and text.
const SOURCES: [[&str; 4]; 2] = [
    [
        "a C loop",
        "c",
        "-O1",
        "void scale(int *out, const int *k, int n) { for (int i = 0; i < n; i++) out[i] *= *k; }",
    ],
    [
        "std::vector",
        "c++",
        "-O2",
        "#include <vector>\nint sum(int n) { std::vector<int> v; for (int i = 0; i < n; i++) v.push_back(i);\n\
         int s = 0; for (int x : v) s += x; return s; }",
    ],
];

/// Compiles through the server beside bare clang; its idle memory; and a crowd of clients.
#[derive(clap::Args)]
pub struct Serving {
    /// How many times to time each compile.
    #[arg(long, default_value_t = 31)]
    rounds: usize,
    /// How many clients compile at once.
    #[arg(long, default_value_t = 200)]
    clients: usize,
}

impl Serving {
    pub fn run(self) -> Result<()> {
        let server = Server::start(command(cutaway()?))?;
        println!("memory when idle: {:.1} MB", server.megabytes("VmRSS")?);
        SOURCES.into_iter().try_for_each(|source| self.beside_clang(&server, source))?;
        self.crowd(&server)?;
        println!("memory afterwards, with a filled cache: {:.1} MB", server.megabytes("VmRSS")?);
        Ok(())
    }

    /// Bare clang writes plain IR. The server also asks for names and source lines.
    fn beside_clang(
        &self,
        server: &Server,
        [name, language, flags, source]: [&str; 4],
    ) -> Result<()> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, source)?;
        let arguments = ["-x", language, flags, "-S", "-emit-llvm", "-o", "-"];
        let bare = || output(command("clang").args(arguments).arg(file.path()));
        let mut edits = 0..;
        let mut edited = || format!("{source} // {:?}", edits.next());

        let typing = race(self.rounds, || server.compile(language, &edited(), flags), bare)?;
        let cached = race(self.rounds, || server.compile(language, source, flags), bare)?;
        let new_flags = |n| server.compile(language, source, &format!("{flags} -DN={n}"));
        let mut numbers = 0..;
        let flagging = race(self.rounds, || new_flags(numbers.next().unwrap_or(0)), bare)?;
        println!("{name}: bare clang {:.1} ms", typing.1 * 1e3);
        println!(
            "  a new source  {:6.1} ms  {:.2}× bare clang",
            typing.0 * 1e3,
            typing.0 / typing.1
        );
        println!(
            "  new flags     {:6.1} ms  {:.2}× bare clang",
            flagging.0 * 1e3,
            flagging.0 / flagging.1
        );
        println!(
            "  cached        {:6.2} ms  1/{:.0} of bare clang",
            cached.0 * 1e3,
            cached.1 / cached.0
        );
        Ok(())
    }

    fn crowd(&self, server: &Server) -> Result<()> {
        let [_, language, flags, source] = SOURCES[0];
        let quiet = (0..20).map(|n| visit(server, n)).collect::<Result<Vec<_>>>()?;
        let start = Barrier::new(self.clients);
        let (replies, loaded) = thread::scope(|scope| {
            let compile = |n| {
                start.wait();
                server.ask_to_compile(language, &format!("{source} // client {n}"), flags)
            };
            let clients: Vec<_> =
                (0..self.clients).map(|n| scope.spawn(move || compile(n))).collect();
            let mut loaded = Vec::new();
            while !clients.iter().all(|client| client.is_finished()) {
                loaded.push(visit(server, quiet.len() + loaded.len())?);
                thread::sleep(Duration::from_millis(20));
            }
            let replies = clients
                .into_iter()
                .map(|it| it.join().map_err(|_| anyhow!("a client panicked"))?);
            anyhow::Ok((replies.collect::<Result<Vec<Reply>>>()?, loaded))
        })?;

        let served = replies.iter().filter(|reply| reply.compiled()).count();
        let told = replies
            .iter()
            .filter(|it| [429, 503].contains(&it.status) && it.has_retry_after)
            .count();
        println!("{} clients at once: {served} served, {told} told to retry", self.clients);
        for (when, times) in [("when quiet", quiet), ("meanwhile", loaded)] {
            let [median, slow] = [0.5, 0.99].map(|q| quantile(times.clone(), q) * 1e3);
            println!(
                "  storing a link, its page and its workspace, {when}: median {median:.1} ms, 99% within {slow:.1} ms"
            );
        }
        ensure!(served + told == self.clients, "some clients got neither");
        Ok(())
    }
}

/// The seconds that it takes to store a new link, and then to open it.
fn visit(server: &Server, number: usize) -> Result<f64> {
    let file = json!({ "name": "a.ll", "text": format!("; {number}") });
    let workspace = json!({ "version": 1, "input": { "language": "llvm", "files": [file] } });
    seconds(|| {
        let link: Value = serde_json::from_str(&server.post("api/v1/links", &workspace)?.body)?;
        let id = link["id"].as_str().context("the link was not stored")?;
        for path in ["z", "api/v1/links"] {
            ensure!(server.get(&format!("{path}/{id}"))?.status == 200, "{path}/{id} did not open");
        }
        Ok(())
    })
}
