//! Runs real processes in a sandbox.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use super::Sandbox;

pub(crate) const DHMAP: &str = env!("CARGO_BIN_EXE_dhmap");
/// The edit that makes `GATE_OFF` of `GATE`.
pub(crate) const DISABLE: &str = r#"{ "op": "disable", "owner": "gate" }"#;

#[derive(Debug, PartialEq)]
pub(crate) struct Run {
    /// `None` if a signal ended it.
    pub(crate) code: Option<i32>,
    pub(crate) out: Vec<u8>,
    pub(crate) err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let err = String::from_utf8(output.stderr).unwrap();
        Self { code: output.status.code(), out: output.stdout, err }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "{words:?} is not in:\n{}", self.err);
        self
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.out).unwrap()
    }

    /// The exit status, standard output and standard error.
    pub(crate) fn into_parts(self) -> (i32, String, String) {
        (self.code.unwrap(), String::from_utf8(self.out).unwrap(), self.err)
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.out).unwrap()
    }
}

impl Sandbox {
    /// A command in this folder, which the settings of whoever runs the tests do not reach.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).stdin(Stdio::null());
        let prefixes = ["GIT_", "CLICOLOR", "NO_COLOR", "XDG_"];
        for (name, _) in std::env::vars_os() {
            if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.env("HOME", self.root()).env("GIT_CONFIG_NOSYSTEM", "1").env("TERM", "xterm");
        command
    }

    pub(crate) fn dhmap(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(DHMAP).args(arguments))
    }

    /// `dhmap` with `input` on its standard input.
    pub(crate) fn feed(
        &self,
        input: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        Run::of(self.command(DHMAP).args(arguments).stdin(file))
    }

    /// `dhmap apply` with [`DISABLE`].
    pub(crate) fn disable(&self, arguments: &[&str]) -> Run {
        self.dhmap(&[&["apply", "-e", DISABLE], arguments].concat())
    }

    pub(crate) fn has_git(&self) -> bool {
        self.command("git").arg("--version").output().is_ok()
    }
}

/// Presses Ctrl-C for a `dhmap` that is about to write, which has to stop and say so.
#[cfg(unix)]
#[track_caller]
pub(crate) fn interrupt(child: std::process::Child) -> Run {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(1).says("error[interrupted]")
}

#[cfg(unix)]
impl Sandbox {
    /// A shell script, with `dhmap` on its path and [`DISABLE`] in `$DISABLE`.
    pub(crate) fn sh(&self, script: &str) -> Run {
        Run::of(self.shell("sh").args(["-c", script]).env("DISABLE", DISABLE))
    }

    /// A shell with `dhmap` on its path.
    pub(crate) fn shell(&self, program: &str) -> Command {
        let folder = std::path::Path::new(DHMAP).parent().unwrap().display();
        let mut command = self.command(program);
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command
    }

    /// Runs the commands of a `console` block of the manual, which must print what it shows. A
    /// command goes on over the lines below it that are indented by exactly four.
    pub(crate) fn assert_session(&self, session: &str) {
        self.assert_session_in(session, |command| self.sh(&format!("exec 2>&1; {command}")));
    }

    /// The same in any shell, which has to join the two streams.
    pub(crate) fn assert_session_in(&self, session: &str, shell: impl Fn(&str) -> Run) {
        let goes_on = |line: &str| line.len() - line.trim_start().len() == 4;
        let mut replayed = String::new();
        for exchange in format!("\n{session}").split("\n$ ").skip(1) {
            let lines = exchange.lines().enumerate();
            let command = lines.take_while(|(index, line)| *index == 0 || goes_on(line));
            let command = command.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
            replayed += &format!("$ {command}\n{}", shell(&command).text());
        }
        let trimmed = |text: &str| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        assert!(trimmed(&replayed) == trimmed(session), "it prints:\n{replayed}");
    }

    /// As [`disable`](Self::disable), by a user whom permissions stop.
    pub(crate) fn disable_as_a_user(&self, arguments: &[&str]) -> Run {
        use std::os::unix::process::CommandExt;
        const NOBODY: u32 = 65534;
        if !rustix::process::geteuid().is_root() {
            return self.disable(arguments);
        }
        // That user may not be able to reach the build folder.
        let own = Self::new();
        own.sh(r#"cp "$(command -v dhmap)" . && chmod -R 755 ."#).exits(0);
        self.sh(&format!("chown -R {NOBODY}:{NOBODY} .")).exits(0);
        let mut command = self.command(own.path("dhmap"));
        Run::of(command.uid(NOBODY).gid(NOBODY).args(["apply", "-e", DISABLE]).args(arguments))
    }

    /// What a terminal receives from `dhmap`, on both of its streams.
    pub(crate) fn on_a_terminal(&self, arguments: &[&str]) -> String {
        use std::io::Read;

        use rustix::fs::{Mode, OFlags, open};
        use rustix::io::{FdFlags, fcntl_setfd};
        use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

        let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&screen, FdFlags::CLOEXEC).unwrap();
        grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let line = open(ptsname(&screen, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
        let mut command = self.command(DHMAP);
        command.args(arguments).stdout(line.try_clone().unwrap()).stderr(line);
        let mut child = command.spawn().unwrap();
        drop(command);
        // On Linux the end of a terminal's output is an error.
        let mut received = Vec::new();
        std::fs::File::from(screen).read_to_end(&mut received).ok();
        child.wait().unwrap();
        String::from_utf8(received).unwrap().replace("\r\n", "\n")
    }
}
