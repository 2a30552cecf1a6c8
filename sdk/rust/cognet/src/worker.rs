//! Attaches a system to a robot and answers its runs.

use std::convert::Infallible;
use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::os::unix::fs::FileExt;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{env, io, thread};

use crate::arrays::Arrays;
use crate::declaration::Declaration;
use crate::json::{quote, Json};
use crate::link::{problem, Address, Link, BINARY, TEXT};
use crate::tick::Tick;
use crate::values::Decode;

const PROTOCOL: u32 = 1;

const EXIT_USAGE: u8 = 2;
const EXIT_REFUSED: u8 = 78;
const EXIT_PANIC: u8 = 101;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LAST_PAUSE: Duration = Duration::from_secs(2);

/// What a system's function may return.
pub trait Outcome {
    fn error(self) -> Option<String>;
}

impl Outcome for () {
    fn error(self) -> Option<String> {
        None
    }
}

impl<E: Display> Outcome for Result<(), E> {
    fn error(self) -> Option<String> {
        self.err().map(|error| format!("Error: {error:#}"))
    }
}

/// Takes the token out of the environment, so that no program which the system starts gets it.
/// This comes before any of the system's code, which might start a thread that reads the environment.
pub fn take_token() -> String {
    let token = env::var("COGNET_TOKEN").unwrap_or_default();
    env::remove_var("COGNET_TOKEN");
    token
}

/// Is the `main` of a system without settings.
pub fn serve<R, F>(token: String, declaration: Declaration, mut run: F) -> ExitCode
where
    R: Outcome,
    F: FnMut(&mut Tick) -> R,
{
    work(&token, declaration, &mut |tick| run(tick).error())
}

/// Is the `main` of a system with settings.
pub fn serve_with_settings<S, R, F>(token: String, declaration: Declaration, mut run: F) -> ExitCode
where
    S: Decode + Default,
    R: Outcome,
    F: FnMut(&mut Tick, &S) -> R,
{
    work(&token, declaration, &mut |tick| {
        let settings = tick.settings()?; // which has failed the run if there are none
        run(tick, &settings).error()
    })
}

/// Why a connection ended.
enum End {
    /// Trying again may help.
    Lost(io::Error),
    /// The robot will not have this worker.
    Refused(String),
    /// The system's state may be half changed, so the process must not go on.
    Panicked,
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> End {
        End::Lost(error)
    }
}

struct Worker<'a> {
    name: String,
    declaration: Declaration,
    run: &'a mut dyn FnMut(&mut Tick) -> Option<String>,
}

/// One connection to the robot.
struct Session {
    link: Link,
    /// The shared file, and where in it an answer's arrays go.
    memory: Option<(Arc<File>, u64)>,
}

fn work(
    token: &str,
    declaration: Declaration,
    run: &mut dyn FnMut(&mut Tick) -> Option<String>,
) -> ExitCode {
    let (name, url) = match (env::args().nth(1), env::var("COGNET_WORKER_URL")) {
        (Some(name), Ok(url)) => (name, url),
        _ => {
            eprintln!("This is a cognet worker. Give it its system's name, such as body/odometry.");
            eprintln!(
                "COGNET_WORKER_URL is the robot's WebSocket address and COGNET_TOKEN its token."
            );
            return EXIT_USAGE.into();
        }
    };
    let mut worker = Worker {
        name,
        declaration,
        run,
    };
    let (mut pause, mut last_problem) = (FIRST_PAUSE, String::new());
    loop {
        let address = Address::parse(&url, token).map_err(End::Refused);
        let end = address.and_then(|address| {
            let mut session = worker.attach(&address)?;
            eprintln!("attached as {}", worker.name);
            (pause, last_problem) = (FIRST_PAUSE, String::new());
            worker.answer_runs(&mut session)
        });
        match end {
            Ok(never) => match never {},
            Err(End::Panicked) => return EXIT_PANIC.into(),
            Err(End::Refused(why)) => {
                eprintln!("{why}");
                return EXIT_REFUSED.into();
            }
            Err(End::Lost(error)) if error.to_string() == last_problem => {}
            Err(End::Lost(error)) => {
                eprintln!("waiting for {url}: {error}");
                last_problem = error.to_string();
            }
        }
        thread::sleep(pause);
        pause = LAST_PAUSE.min(pause * 2);
    }
}

impl Worker<'_> {
    fn attach(&self, address: &Address) -> Result<Session, End> {
        let link = Link::open(address)?.map_err(|status| match status {
            401 => End::Refused(
                "the robot refused the token: set COGNET_TOKEN to its API token".into(),
            ),
            400 => problem("its coordinator is stopped").into(),
            _ => problem(format!("it answered {status}")).into(),
        })?;
        let mut session = Session { link, memory: None };
        session.send(format!(
            r#"{{"type":"register","protocol":{PROTOCOL},"system":{},"definition":{},"shared_memory":{}}}"#,
            quote(&self.name),
            self.declaration.to_json(),
            env::var("COGNET_SHARED_MEMORY").as_deref() != Ok("off"),
        ))?;
        let reply = session.receive()?;
        let why = reply.get("message").text();
        match (reply.get("type").text(), reply.get("retry")) {
            ("registered", _) => session.take_offer(reply.get("shared_memory"))?,
            ("error", Json::Bool(false)) => return Err(End::Refused(why.into())),
            ("error", _) => return Err(problem(why).into()),
            _ => return Err(problem("it is not a cognet robot").into()),
        }
        Ok(session)
    }

    fn answer_runs(&mut self, session: &mut Session) -> Result<Infallible, End> {
        loop {
            let message = session.receive()?;
            match message.get("type").text() {
                "run" => self.answer(session, message)?,
                "error" => eprintln!("{}", message.get("message").text()),
                _ => {}
            }
        }
    }

    fn answer(&mut self, session: &mut Session, message: Json) -> Result<(), End> {
        let run: u64 = message.get("run").number().unwrap_or(0);
        let arrays = session.receive_arrays(message.get("arrays"))?;
        let mut tick = Tick::new(self.declaration.clone(), message, arrays);
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.run)(&mut tick)));
        match &outcome {
            Ok(None) => {}
            Ok(Some(error)) => tick.fail(error.clone()),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| panic.downcast_ref().copied());
                tick.fail(format!("it panicked: {}", text.unwrap_or("see its log")));
            }
        }
        let sent = match tick.finish() {
            Ok(written) => session.send_writes(run, &written.json, &written.arrays),
            Err(why) => {
                eprintln!("{why}");
                let why = quote(&format!("{why:.2000}"));
                session.send(format!(r#"{{"type":"result","run":{run},"error":{why}}}"#))
            }
        };
        outcome.map_err(|_| End::Panicked)?;
        Ok(sent?)
    }
}

impl Session {
    fn send(&mut self, json: String) -> io::Result<()> {
        self.link.send(TEXT, json.as_bytes())
    }

    fn receive(&mut self) -> io::Result<Json> {
        let bytes = self.link.receive()?;
        Json::parse(&bytes).map_err(|why| problem(format!("its message cannot be read: {why}")))
    }

    /// Opens the shared memory, if there is an offer. That fails if the robot is on another machine.
    fn take_offer(&mut self, offer: &Json) -> io::Result<()> {
        if offer.is_null() {
            return Ok(());
        }
        let file = OpenOptions::new()
            .read(true)
            .write(true)
            .open(offer.get("path").text());
        self.memory = file.ok().map(Arc::new).zip(offer.get("answer_at").number());
        let opened = self.memory.is_some();
        self.send(format!(r#"{{"type":"ready","shared_memory":{opened}}}"#))
    }

    fn receive_arrays(&mut self, place: &Json) -> io::Result<Arrays> {
        let size = place.get("bytes").number().unwrap_or(0);
        Ok(match (&self.memory, place.get("shared_at").number()) {
            (Some((file, _)), Some(at)) => Arrays::Shared {
                file: file.clone(),
                at,
                size,
            },
            _ if size > 0 => Arrays::Sent(self.link.receive()?),
            _ => Arrays::Sent(Vec::new()),
        })
    }

    fn send_writes(&mut self, run: u64, mutations: &str, arrays: &[u8]) -> io::Result<()> {
        let head = format!(r#"{{"type":"result","run":{run},"mutations":[{mutations}]"#);
        let bytes = arrays.len();
        match &self.memory {
            _ if bytes == 0 => self.send(head + "}"),
            Some((file, at)) if file.write_all_at(arrays, *at).is_ok() => self.send(format!(
                r#"{head},"arrays":{{"bytes":{bytes},"shared_at":{at}}}}}"#
            )),
            _ => {
                self.send(format!(r#"{head},"arrays":{{"bytes":{bytes}}}}}"#))?;
                self.link.send(BINARY, arrays)
            }
        }
    }
}
