//! A folder to run cellog in, which is also its home.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_cellog");

pub(crate) fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `UPDATE_EXAMPLES=1 cargo test` rewrites the transcripts and the files in `sessions/`.
pub(crate) fn is_updating() -> bool {
    std::env::var_os("UPDATE_EXAMPLES").is_some()
}

pub(crate) struct Scratch(tempfile::TempDir);

pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Scratch {
    pub(crate) fn new() -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.path("sessions")).unwrap();
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `program`, with the clock stopped and with cellog on its path.
    pub(crate) fn command(&self, program: &str) -> Command {
        let others = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            Path::new(BINARY)
                .parent()
                .map(PathBuf::from)
                .into_iter()
                .chain(std::env::split_paths(&others)),
        );
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("PATH", path.unwrap())
            .env("HOME", self.0.path())
            .env("USERPROFILE", self.0.path())
            .env("APPDATA", self.path("data"))
            .env("XDG_DATA_HOME", self.path("data"));
        command
            .env("TZ", "UTC")
            .env("CELLOG_CLOCK", "2026-12-25T09:00:00Z")
            .env("NO_COLOR", "1")
            .env_remove("CELLOG_KEYS")
            .env_remove("CELLOG_SESSIONS");
        command
    }

    pub(crate) fn start(&self, args: &[&str]) -> Child {
        spawn(self.command(BINARY).args(args))
    }

    pub(crate) fn run(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        finish(self.start(args), input.as_ref())
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub(crate) fn ok(&self, args: &[&str], input: impl AsRef<[u8]>) -> String {
        let ran = self.run(args, input);
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        ran.stdout
    }

    /// Checks that a run fails, and that its message has each of `words`.
    #[track_caller]
    pub(crate) fn refuses(&self, args: &[&str], input: impl AsRef<[u8]>, words: &[&str]) {
        let ran = self.run(args, input);
        assert_eq!(
            ran.status,
            Some(1),
            "{args:?}: {}{}",
            ran.stdout,
            ran.stderr
        );
        assert!(
            words.iter().all(|word| ran.stderr.contains(word)),
            "wanted {words:?} in: {}",
            ran.stderr
        );
    }

    /// The table as `export` writes it in json.
    #[track_caller]
    pub(crate) fn table(&self, args: &[&str], script: &str) -> serde_json::Value {
        self.ok(&[args, &["-o", "table.json"]].concat(), script);
        serde_json::from_slice(&self.read("table.json")).unwrap()
    }
}

pub(crate) fn spawn(command: &mut Command) -> Child {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub(crate) fn finish(mut child: Child, input: &[u8]) -> Ran {
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // It may well stop reading early.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
