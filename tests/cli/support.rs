use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// A user's working folder, with their state folder in it.
pub struct Home(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A count that is killed if its test fails. It might otherwise run for years.
pub struct Running(Option<Child>);

impl From<Child> for Running {
    fn from(child: Child) -> Self {
        Self(Some(child))
    }
}

impl Running {
    pub fn stdout(&mut self) -> std::process::ChildStdout {
        self.0.as_mut().unwrap().stdout.take().unwrap()
    }

    pub fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        self.wrapped(&[], arguments)
    }

    /// Runs the program by way of another, such as `nohup`.
    pub fn wrapped(&self, wrapper: &[&str], arguments: &str) -> Command {
        let words = [wrapper, &[env!("CARGO_BIN_EXE_nqueens")]].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("RAYON_NUM_THREADS").env_remove("SLURM_CPUS_PER_TASK");
        command.env("XDG_STATE_HOME", self.path("state")).env("LOCALAPPDATA", self.path("state"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Running {
        self.command(arguments).spawn().unwrap().into()
    }

    /// How many unit records a file has.
    pub fn units_in(&self, name: &str) -> usize {
        let text = std::fs::read_to_string(self.path(name)).unwrap_or_default();
        text.lines().filter(|line| line.starts_with("unit ")).count()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::wait(self.start(arguments))
    }
}

pub fn run(arguments: &str) -> Ran {
    Home::new().run(arguments)
}

impl Ran {
    pub fn wait(child: impl Into<Running>) -> Self {
        let output = child.into().0.take().unwrap().wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn gives(self, status: i32, out: &str) -> Self {
        assert_eq!((self.status, &*self.out), (status, out), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "{text:?} is not in {:?}", self.err);
        self
    }

    /// Status 2, no result, and one or two lines that hold `cause`.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        assert!(self.err.starts_with("error: ") && self.err.lines().count() <= 4, "{self:?}");
        self.gives(2, "").says(cause);
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Sends a signal once the child is counting, and so has its handlers.
#[cfg(target_os = "linux")]
pub fn signal(child: &Running, name: &str) {
    wait_until(|| std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 1);
    let kill = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
