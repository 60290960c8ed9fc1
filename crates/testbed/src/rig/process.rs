//! Child processes, their ports, and waiting for them.

use std::{
    env,
    fmt::Debug,
    fs::{self, File},
    net::TcpListener,
    path::{Path, PathBuf},
    process::{self, Child, Command, ExitStatus, Stdio},
    sync::atomic::{AtomicU32, Ordering},
    thread::sleep,
    time::{Duration, Instant},
};

/// Long enough for a back-off or two on a busy machine. No case asserts how long anything takes.
const PATIENCE: Duration = Duration::from_mins(2);

/// A server, which is killed when this is dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
}

/// A command that inherits no kubeconfig and no proxy, so it can reach only what a test gives it.
pub fn command(program: impl AsRef<Path>, home: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    let inherited = env::var_os("PATH").unwrap();
    let built = super::binary().parent().map(PathBuf::from);
    let path = env::join_paths(built.into_iter().chain(env::split_paths(&inherited))).unwrap();
    command.env_clear().env("PATH", path).env("HOME", home);
    command.current_dir(home).stdin(Stdio::null());
    command
}

pub fn is_on_path(program: &str) -> bool {
    find_on_path(program).is_some()
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
    folders.into_iter().map(|folder| folder.join(program)).find(|file| file.is_file())
}

impl Process {
    /// Starts `command`, and adds its output to `log`.
    pub fn start(command: &mut Command, log: PathBuf) -> Self {
        let file = File::options().create(true).append(true).open(&log).unwrap();
        let child = command.stdout(file.try_clone().unwrap()).stderr(file).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("{command:?}: {error}")), log }
    }

    /// Waits for `is_ready`, and fails at once if the process ends.
    #[track_caller]
    pub fn until(&mut self, is_ready: impl Fn() -> bool) {
        until(|| {
            assert!(self.child.try_wait().unwrap().is_none(), "it ended:\n{}", self.log());
            is_ready()
        });
    }

    /// `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: &str) {
        let kill = format!("kill -s {signal} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        self.wait_while(|| ())
    }

    /// Waits for its end, and does `chore` again and again meanwhile.
    #[track_caller]
    pub fn wait_while(&mut self, mut chore: impl FnMut()) -> ExitStatus {
        until(|| {
            chore();
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A free port below the range of outgoing connections, so it stays free while its server restarts.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || process::id() % 50 * 200 + TAKEN.fetch_add(1, Ordering::Relaxed);
    let mut ports = (0..1000).map(|_| u16::try_from(20_000 + next()).unwrap());
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// A part of loopback, such as `127.12`, that another cluster on this machine is unlikely to have.
pub fn loopback_network() -> String {
    format!("127.{}", 1 + free_port() % 251)
}

/// Whether this process has no network but loopback, as under `unshare --net`.
pub fn has_only_loopback() -> bool {
    let table = fs::read_to_string("/proc/net/dev").unwrap_or_default();
    table.lines().filter_map(|line| line.split_once(':')).map(|(name, _)| name.trim()).eq(["lo"])
}

/// The status and body of a GET on loopback, if anything answers.
pub fn http_get(port: u16, path: &str) -> Option<(u16, String)> {
    http_get_at("127.0.0.1", port, path)
}

pub fn http_get_at(address: &str, port: u16, path: &str) -> Option<(u16, String)> {
    let config = ureq::get(format!("http://{address}:{port}{path}")).config();
    let request = config.proxy(None).http_status_as_error(false).timeout_global(Some(PATIENCE));
    let mut response = request.build().call().ok()?;
    Some((response.status().as_u16(), response.body_mut().read_to_string().ok()?))
}

/// Waits for `look` to give `expected`.
#[track_caller]
pub fn eventually<T: PartialEq<U> + Debug, U: Debug>(mut look: impl FnMut() -> T, expected: U) {
    let start = Instant::now();
    loop {
        let found = look();
        if found == expected {
            return;
        }
        assert!(start.elapsed() < PATIENCE, "waited for {expected:#?}, and still have {found:#?}");
        sleep(Duration::from_millis(100));
    }
}

#[track_caller]
pub fn until(condition: impl FnMut() -> bool) {
    eventually(condition, true);
}
