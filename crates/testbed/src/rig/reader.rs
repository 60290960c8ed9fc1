//! Someone who follows the guides in `docs/`: each `sh` block is run, and a `text` block after it is
//! what that must print.

use std::{env, fs, os::unix::fs::symlink, path::PathBuf};

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::items;
use serde_json::{Value, json};

use super::{
    Companion, POLICY, Ran, Rig, condition,
    node::Node,
    process::{Process, free_port, until},
    repository,
};
use crate::manifest::text;

/// A page, and one of its headings.
pub type Section<'a> = (&'a str, &'a str);

pub struct Reader {
    folder: PathBuf,
    pub registry: String,
    /// As PEM, if the registry has the certificate of another cluster.
    pub registry_authority: Option<String>,
    registry_server: Option<Process>,
    companion: Option<Companion>,
    node: Node,
    /// Whether each Certificate gets its Secret and is marked Ready, where no cert-manager runs.
    pub has_issuer: bool,
    /// The kubeconfig of the commands, if not the admin's.
    pub account: Option<PathBuf>,
}

/// A script, and what it prints if the page says so.
type Step = (String, Option<String>);

/// The headings of `page` that have commands, each with its steps.
pub fn sections(page: &str) -> Vec<(String, Vec<Step>)> {
    let text = fs::read_to_string(repository(page)).unwrap();
    let steps = |body: &str| {
        let mut steps = Vec::<Step>::new();
        for block in body.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("sh", script) => steps.push((script.into(), None)),
                ("text", output) => steps.last_mut().unwrap().1 = Some(output.into()),
                _ => {}
            }
        }
        steps
    };
    (text.split("\n## ").map(|section| section.split_once('\n').unwrap()))
        .map(|(heading, body)| (heading.to_owned(), steps(body)))
        .filter(|(_, steps)| !steps.is_empty())
        .collect()
}

impl Reader {
    /// Works in a new folder that looks like a checkout.
    pub fn new(rig: &Rig) -> Self {
        let port = free_port();
        let folder = rig.folder.join(format!("reader-{port}"));
        fs::create_dir(&folder).unwrap();
        for linked in ["deploy", "overlays", "test_data"] {
            symlink(repository(linked), folder.join(linked)).unwrap();
        }
        let registry = format!("127.0.0.1:{port}/platform");
        Self {
            folder,
            registry,
            registry_authority: None,
            registry_server: None,
            companion: None,
            node: Node::default(),
            has_issuer: false,
            account: None,
        }
    }

    /// Starts an empty registry with TLS at `$REGISTRY`.
    pub fn start_registry(&mut self, rig: &Rig) {
        let (address, _) = self.registry.split_once('/').unwrap();
        let config = json!({
            "version": "0.1",
            "storage": { "inmemory": {} },
            "http": { "addr": address, "tls": { "certificate": "server.crt", "key": "server.key" } },
        });
        rig.write("registry.json", config.to_string());
        let mut server = rig.spawn("docker-registry serve registry.json");
        server.until(|| std::net::TcpStream::connect(address).is_ok());
        self.registry_server = Some(server);
    }

    #[track_caller]
    pub fn follow(&mut self, rig: &mut Rig, (page, heading): Section) {
        let (_, steps) = sections(page).into_iter().find(|(found, _)| found == heading).unwrap();
        for (script, expected) in steps {
            let printed = self.run(rig, &script);
            if let Some(expected) = expected {
                similar_asserts::assert_eq!(expected: expected, printed: printed, "{script}");
            }
        }
    }

    /// Gives the standard output of `script`, which must succeed.
    #[track_caller]
    pub fn run(&mut self, rig: &mut Rig, script: &str) -> String {
        let ran = self.try_run(rig, script);
        assert!(ran.ok, "{script}\n{}\n{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    /// Keeps the Pods running until `condition` holds.
    #[track_caller]
    pub fn until(&mut self, rig: &mut Rig, condition: impl Fn(&Rig) -> bool) {
        until(|| {
            self.run_the_pods(rig);
            condition(rig)
        });
    }

    /// The same, until a Pod whose name starts with `prefix` has logged `words`.
    #[track_caller]
    pub fn until_log(&mut self, rig: &mut Rig, prefix: &str, words: &str) {
        until(|| {
            self.run_the_pods(rig);
            self.node.logs(prefix).iter().any(|log| log.contains(words))
        });
    }

    /// Has the API server take Issuers, whatever they say, and gives each Certificate its Secret.
    pub fn stand_in_for_cert_manager(&mut self, rig: &Rig) {
        rig.install_without_schema(Kind { name: "Issuer", plural: "issuers", ..Kind::CERTIFICATE });
        self.has_issuer = true;
    }

    /// Starts the companion again, with the arguments that its Deployment now has.
    pub fn restart_companion(&mut self, rig: &mut Rig) {
        self.companion.take().into_iter().for_each(Companion::terminate);
        self.run_the_pods(rig);
    }

    pub fn try_run(&mut self, rig: &mut Rig, script: &str) -> Ran {
        let prelude = r#"cd "$FOLDER"; exec >stdout; make() { command make -C "$CHECKOUT" "$@"; }"#;
        let trusted = self.registry_authority.clone().unwrap_or_else(|| rig.authority.0.pem());
        let mut bash = rig.command("bash -euc");
        bash.arg(format!("{prelude}\n{script}"))
            .envs([("FOLDER", &self.folder), ("CHECKOUT", &repository(""))])
            .env("SSL_CERT_FILE", rig.write("trusted.pem", trusted))
            .envs([
                ("REGISTRY", self.registry.as_str()),
                ("GATEWAY_CLASS", "main"),
                ("ISSUER", "ca"),
            ]);
        bash.envs(self.account.as_ref().map(|kubeconfig| ("KUBECONFIG", kubeconfig)));
        for name in
            ["BINARIES", "CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"]
        {
            bash.envs(env::var_os(name).map(|value| (name, value)));
        }
        fs::remove_file(self.folder.join("stderr")).ok();
        let mut process = Process::start(&mut bash, self.folder.join("stderr"));
        let status = process.wait_while(|| self.run_the_pods(rig));
        self.run_the_pods(rig);
        let stdout = fs::read_to_string(self.folder.join("stdout")).unwrap();
        Ran { ok: status.success(), code: status.code(), stdout, stderr: process.log() }
    }

    fn run_the_pods(&mut self, rig: &mut Rig) {
        self.node.sync(rig);
        if !rig.runs_deployments {
            self.stand_in_for_deployments(rig);
        }
        if self.has_issuer {
            mark_ready(rig);
            rig.give_addresses();
        }
    }

    /// Does what Kubewarden's controller and the companion's Deployment would about what is installed now.
    fn stand_in_for_deployments(&mut self, rig: &mut Rig) {
        match rig.find(POLICY) {
            Some(policy) if policy["status"]["mode"] != policy["spec"]["mode"] => {
                rig.roll_out();
                rig.patch(&format!("{POLICY} --subresource=status"), &active(&policy));
            }
            None if rig.webhook.is_running() => rig.remove_webhook(),
            _ => {}
        }
        if rig.find("deployment gateway-cert -n gateway-cert-system").is_none() {
            self.companion = None;
        } else if self.companion.is_none() && rig.webhook.is_running() {
            self.companion = Some(Companion::start(rig, ""));
        }
    }
}

fn mark_ready(rig: &Rig) {
    for certificate in rig.all("certificates") {
        let observed = &condition(&certificate, "Ready")["observedGeneration"];
        if *observed != certificate["metadata"]["generation"] {
            let [name, namespace] =
                ["/metadata/name", "/metadata/namespace"].map(|it| text(&certificate, it));
            let hostnames =
                items(&certificate["spec"]["dnsNames"]).iter().filter_map(Value::as_str);
            rig.issue_named(
                &format!("certificate {name} -n {namespace}"),
                &hostnames.collect::<Vec<_>>(),
            );
        }
    }
}

fn active(policy: &Value) -> Value {
    let conditions = ["PolicyActive", "PolicyUniquelyReachable"].map(|kind| {
        let since = &policy["metadata"]["creationTimestamp"];
        json!({ "type": kind, "status": "True", "reason": kind, "message": "", "lastTransitionTime": since })
    });
    let mode = &policy["spec"]["mode"];
    json!({ "status": { "policyStatus": "active", "mode": mode, "conditions": conditions } })
}
