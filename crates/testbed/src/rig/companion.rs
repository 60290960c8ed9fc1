//! The built `gateway-cert`, run as `deploy/` would run it.

use serde_json::Value;

use super::{
    ControlPlane, binary,
    process::{Process, command, free_port, http_get},
};

pub const ACCOUNT: &str = "gateway-cert-system/gateway-cert";

pub struct Companion {
    pub process: Process,
    port: u16,
}

impl Companion {
    /// Starts it with the arguments and the ServiceAccount of the Deployment, and then `flags`.
    pub fn spawn(plane: &ControlPlane, flags: &str) -> Self {
        let deployment = plane.get("deployment gateway-cert -n gateway-cert-system");
        let pod = &deployment["spec"]["template"]["spec"];
        assert_eq!(pod["serviceAccountName"], ACCOUNT.split_once('/').unwrap().1);
        let arguments = pod["containers"][0]["args"].as_array().unwrap();

        let port = free_port();
        let mut command = command(binary(), &plane.folder);
        command.args(arguments.iter().filter_map(Value::as_str));
        command.arg(format!("--listen=127.0.0.1:{port}"));
        command.args((!flags.contains("--lease-duration")).then_some("--lease-duration=5"));
        command.args(flags.split_whitespace()).env("KUBECONFIG", plane.kubeconfig_of(ACCOUNT));
        let log = plane.folder.join(format!("gateway-cert-{port}.log"));
        Self { process: Process::start(&mut command, log), port }
    }

    /// Starts it, and waits until it is ready.
    #[track_caller]
    pub fn start(plane: &ControlPlane, flags: &str) -> Self {
        let Self { mut process, port } = Self::spawn(plane, flags);
        process.until(|| matches!(http_get(port, "/readyz"), Some((200, _))));
        Self { process, port }
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        http_get(self.port, path).unwrap_or_else(|| panic!("no answer:\n{}", self.process.log()))
    }

    /// The lines of `/metrics` that start with `gateway_cert_<start>`, without that prefix.
    pub fn metrics(&self, start: &str) -> Vec<String> {
        let (_, page) = self.get("/metrics");
        let lines = page.lines().filter_map(|line| line.strip_prefix("gateway_cert_"));
        lines.filter(|line| line.starts_with(start)).map(String::from).collect()
    }

    /// The value of one series, or 0.
    pub fn count(&self, series: &str) -> u64 {
        let lines = self.metrics(&format!("{series} "));
        lines.first().map_or(0, |line| line.rsplit_once(' ').unwrap().1.parse().unwrap())
    }

    pub fn leads(&self) -> bool {
        self.count("leader") == 1
    }

    /// Stops it as the kubelet would.
    #[track_caller]
    pub fn terminate(mut self) {
        self.process.signal("TERM");
        assert_eq!(self.process.wait().code(), Some(0), "{}", self.process.log());
    }
}
