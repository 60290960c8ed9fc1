//! The one container of a Pod, as the program that its image has.

use std::{fs, path::Path, process::Command};

use gateway_cert_support::objects::items;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{port_of, volumes::Mounts};
use crate::{
    manifest::text,
    rig::{
        Engine, Rig, binary, host,
        process::{Process, command, has_only_loopback, http_get_at},
        webhook::Specs,
    },
};

pub struct Container {
    /// That of its Pod.
    pub name: String,
    pub address: String,
    program: Program,
    was_ready: bool,
}

enum Program {
    Process(Process),
    /// The test bed's host in place of policy-server, as for the other cases.
    #[expect(dead_code, reason = "it stops when it is dropped")]
    TestBed(Runtime),
}

impl Container {
    /// `None` while a volume is missing.
    pub fn start(rig: &Rig, pod: &Value, address: String) -> Option<Self> {
        let [name, namespace] = ["/metadata/name", "/metadata/namespace"].map(|it| text(pod, it));
        let mounts = Mounts::write(rig, pod, &rig.folder.join("pods").join(name))?;
        let spec = &pod["spec"]["containers"][0];
        let arguments =
            items(&spec["args"]).iter().map(|it| mounts.translate(it.as_str().unwrap()));
        let arguments: Vec<_> = arguments.collect();
        let account = format!("{namespace}/{}", text(pod, "/spec/serviceAccountName"));
        let kubeconfig = mounts.root.join("kubeconfig");
        fs::copy(rig.kubeconfig_of(&account), &kubeconfig).unwrap();

        let (_, image) = text(spec, "/image").rsplit_once(':').unwrap().0.rsplit_once('/').unwrap();
        let program = if image == "policy-server" && rig.webhook.engine == Engine::TestBed {
            Program::TestBed(serve(&arguments, &address, &kubeconfig))
        } else {
            let mut command = program(rig, image, arguments, &address, &mounts.root);
            for variable in items(&spec["env"]) {
                command.env(text(variable, "/name"), mounts.translate(text(variable, "/value")));
            }
            command.env("KUBECONFIG", kubeconfig).env("TMPDIR", mounts.root.join("tmp"));
            Program::Process(Process::start(&mut command, mounts.root.join("log")))
        };
        Some(Self { name: name.into(), address, program, was_ready: false })
    }

    /// The Pod's phase, and whether it is ready. A container that has ended is not started again.
    pub fn state(&mut self, pod: &Value) -> (&'static str, bool) {
        let Program::Process(process) = &mut self.program else { return ("Running", true) };
        match process.exit_status() {
            Some(_) if pod["spec"]["restartPolicy"] != "Never" => ("Running", false),
            Some(status) => (if status.success() { "Succeeded" } else { "Failed" }, false),
            None => {
                let probe = &pod["spec"]["containers"][0]["readinessProbe"]["httpGet"];
                let ask = || {
                    http_get_at(&self.address, port_of(pod, &probe["port"]), text(probe, "/path"))
                };
                self.was_ready =
                    self.was_ready || probe.is_null() || matches!(ask(), Some((200, _)));
                ("Running", self.was_ready)
            }
        }
    }

    pub fn log(&self) -> String {
        match &self.program {
            Program::Process(process) => process.log(),
            Program::TestBed(_) => String::new(),
        }
    }
}

/// The program of `image`, with what keeps it to its address and off the internet.
fn program(
    rig: &Rig,
    image: &str,
    mut arguments: Vec<String>,
    address: &str,
    root: &Path,
) -> Command {
    let (program, more) = match image {
        "gateway-cert" if arguments[0] == "controller" => {
            (binary(), vec![format!("--listen={address}:8080"), "--lease-duration=5".into()])
        }
        "gateway-cert" if arguments[0] == "gardener" => {
            (binary(), vec![format!("--listen={address}:8080")])
        }
        "gateway-cert" => (binary(), Vec::new()),
        "policy-server" => {
            let trust = rig.write("sigstore.json", rig.authority.sigstore_trust().to_string());
            let trust = format!("--sigstore-trust-config={}", trust.display());
            (image.into(), vec![format!("--addr={address}"), trust])
        }
        "controller" => {
            assert!(has_only_loopback(), "Kubewarden's controller listens on every interface");
            // The chart of 1.37 may be run with the controller of 1.36, which lacks this flag.
            arguments.retain(|it| !it.starts_with("--defaults-configmap-name"));
            ("kubewarden-controller".into(), vec!["--leader-elect=false".into()])
        }
        _ => panic!("no program stands for the image {image}"),
    };
    let mut command = command(program, root);
    command.args(arguments).args(more);
    command.env("SSL_CERT_FILE", rig.write("authority.pem", rig.authority.0.pem()));
    command
}

/// Serves what a policy-server with these `arguments` would.
fn serve(arguments: &[String], address: &str, kubeconfig: &Path) -> Runtime {
    let flag = |name| arguments.iter().find_map(|it| it.strip_prefix(name)).unwrap();
    let policies = fs::read_to_string(flag("--policies=")).unwrap();
    let mut specs: Specs = serde_saphyr::from_str(&policies).unwrap();
    for spec in specs.values_mut() {
        spec["mode"] = json!(spec["policyMode"]);
    }
    let address = format!("{address}:{}", flag("--port=")).parse().unwrap();
    host::serve(
        address,
        ["--cert-file=", "--key-file="].map(|it| flag(it).into()),
        kubeconfig,
        &specs,
    )
}
