//! From a tenant's write to a stored listener and Certificate: this project, cert-manager's Gateway
//! shim, and an0nfunc/gateway-auto-listener, which relies on that shim for its Certificates.
//!
//! They take turns on one API server, each with only its own programs at work, and with their defaults.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use gateway_cert_planner::Kind;
use gateway_cert_support::{
    manifests::{annotation, claim, left},
    objects::{gateway, patched, plain},
};
use gateway_cert_testbed::rig::{
    CertManager, Companion, Rig, is_on_path,
    process::{Process, free_port, http_get},
    until,
};
use serde_json::{Value, json};

use crate::{
    api::{Api, Changes},
    cluster, etcd,
    samples::{Samples, heading, peak_memory, row},
};

const AUTO_LISTENER: &str = "gateway-auto-listener";
/// The policies skip it, so the peers wait for no webhook.
const UNGUARDED: &str = "kubewarden";
const SINGLES: usize = 15;
const BURSTS: usize = 3;
const BURST: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Contender {
    FromCertificate,
    FromRoute,
    Shim,
    AutoListener,
}

/// One contender's Gateway, which begins with no hostname.
struct Trial<'a> {
    contender: Contender,
    api: &'a Api,
    gateway: String,
    gateways: Changes,
    certificates: Changes,
    /// gateway-auto-listener, which serves one Gateway.
    controller: Option<Process>,
}

pub fn run() {
    let rig = cluster::start("peers", [].into_iter(), [].into_iter());
    let api = Api::of(&rig);
    heading(&[
        "The tenant writes",
        "One hostname, ms",
        "A burst of 60, ms",
        "Its Gateway writes",
        "Peak memory, MiB",
    ]);
    for contender in [Contender::FromCertificate, Contender::FromRoute] {
        if contender == Contender::FromRoute {
            rig.deploy_certificates();
        }
        let companion = Companion::start(&rig, "--lease-duration=15");
        until(|| companion.leads());
        let programs =
            [("companion", &companion.process), ("policy-server", rig.policy_server().unwrap())];
        contender.measure(&rig, &api, &programs);
        companion.terminate();
    }
    let shim = is_on_path(CertManager::PROGRAM).then(|| start_shim(&rig));
    for (contender, needs) in
        [(Contender::Shim, &[][..]), (Contender::AutoListener, &[AUTO_LISTENER, "unshare"])]
    {
        let missing = [CertManager::PROGRAM].iter().chain(needs).find(|it| !is_on_path(it));
        match (missing, &shim) {
            (None, Some(shim)) => contender.measure(&rig, &api, &[("cert-manager", shim)]),
            _ => {
                println!(
                    "skipped: {}, since {} is not on PATH",
                    contender.name(),
                    missing.unwrap()
                );
            }
        }
    }
}

impl Contender {
    fn name(self) -> &'static str {
        match self {
            Self::FromCertificate => "A Certificate, for this project",
            Self::FromRoute => "A route, for this project",
            Self::Shim => "A listener, for cert-manager's shim",
            Self::AutoListener => "A route, for gateway-auto-listener and that shim",
        }
    }

    /// Of its Gateways, and of its tenant.
    fn namespaces(self) -> (&'static str, &'static str) {
        match self {
            Self::FromCertificate | Self::FromRoute => ("infra", "shop"),
            Self::Shim | Self::AutoListener => (UNGUARDED, UNGUARDED),
        }
    }

    fn measure(self, rig: &Rig, api: &Api, programs: &[(&str, &Process)]) {
        let [mut singles, mut bursts] = [(); 2].map(|()| Samples::default());
        let trial = Trial::start(self, rig, api, 0);
        // The first fills the caches.
        trial.add(0..1);
        for n in 1..=SINGLES {
            singles.push(trial.add(n..n + 1).0);
        }
        drop(trial);

        let (mut writes, mut memory) = (Vec::new(), Vec::new());
        for round in 1..=BURSTS {
            let trial = Trial::start(self, rig, api, round);
            let (time, count) = trial.add(0..BURST);
            bursts.push(time);
            writes.push(count.to_string());
            let all = programs
                .iter()
                .copied()
                .chain(trial.controller.iter().map(|it| (AUTO_LISTENER, it)));
            memory = all.map(|(name, it)| format!("{name} {}", peak_memory(it))).collect();
        }
        row(&[
            self.name().into(),
            singles.cell(),
            bursts.cell(),
            writes.join(", "),
            memory.join(", "),
        ]);
    }
}

impl<'a> Trial<'a> {
    fn start(contender: Contender, rig: &Rig, api: &'a Api, round: usize) -> Self {
        let ((namespace, tenant), name) =
            (contender.namespaces(), format!("edge-{}-{round}", contender as u8));
        let annotations = if namespace == UNGUARDED {
            json!({ "cert-manager.io/cluster-issuer": "ca" })
        } else {
            json!({
                "gateway-cert-operator.io/allowed-namespaces": "shop=*",
                "gateway-cert-operator.io/allowed-issuers": "ClusterIssuer/ca",
            })
        };
        let metadata = json!({ "name": name, "namespace": namespace, "annotations": annotations });
        api.create(Kind::GATEWAY, gateway(&json!({ "metadata": metadata })));
        Self {
            contender,
            api,
            controller: (contender == Contender::AutoListener)
                .then(|| start_auto_listener(rig, &name)),
            gateway: name,
            gateways: api.watch(Kind::GATEWAY, namespace),
            certificates: api.watch(Kind::CERTIFICATE, tenant),
        }
    }

    /// Asks for hostnames, one request after another. Gives the time until each has its listener and
    /// its Certificate, and how often the Gateway was written meanwhile.
    fn add(&self, numbers: std::ops::Range<usize>) -> (Duration, usize) {
        // Long enough for any rate limit to recover.
        sleep(Duration::from_secs(if numbers.len() > 1 { 5 } else { 2 }));
        let hostnames: Vec<_> = numbers.map(|n| format!("h{n}.{}.test", self.gateway)).collect();
        let start = Instant::now();
        for hostname in &hostnames {
            self.ask_for(hostname);
        }
        let (listening, writes) = await_all(&self.gateways, &hostnames);
        let (certified, _) = await_all(&self.certificates, &hostnames);
        (listening.max(certified) - start, writes)
    }

    fn ask_for(&self, hostname: &str) {
        let ((namespace, tenant), name) = (self.contender.namespaces(), hostname.replace('.', "-"));
        let id = format!("{tenant}/{name}");
        match self.contender {
            Contender::FromCertificate => {
                let names = annotation("gateway-name", format!("{namespace}/{}", self.gateway));
                self.api.create(Kind::CERTIFICATE, patched(claim(&id, &[hostname]), &names));
            }
            Contender::Shim => {
                let listener = left(&name, hostname, &json!({ "name": name }));
                let patch =
                    json!([{ "op": "add", "path": "/spec/listeners/-", "value": listener }]);
                self.api.patch(Kind::GATEWAY, (namespace, &self.gateway), &patch);
            }
            Contender::FromRoute | Contender::AutoListener => {
                self.api.create(Kind::HTTP_ROUTE, route(&id, hostname, (namespace, &self.gateway)));
            }
        }
    }
}

fn route(id: &str, hostname: &str, (namespace, name): (&str, &str)) -> Value {
    let patch = json!({
        "metadata": { "annotations": { "cert-manager.io/cluster-issuer": "ca" } },
        "spec": { "hostnames": [hostname], "parentRefs": [{ "namespace": namespace, "name": name }] },
    });
    patched(plain("HTTPRoute", id), &patch)
}

/// When the last of `hostnames` was first seen, and after how many changes.
fn await_all(changes: &Changes, hostnames: &[String]) -> (Instant, usize) {
    let mut missing: Vec<_> = hostnames.iter().map(|it| format!("{it:?}")).collect();
    let mut count = 0;
    loop {
        let (time, change) =
            changes.recv_timeout(Duration::from_mins(2)).expect("a hostname is lost");
        missing.retain(|hostname| !change.contains(hostname));
        count += 1;
        if missing.is_empty() {
            return (time, count);
        }
    }
}

/// With no other controller, since nothing is issued for any contender.
fn start_shim(rig: &Rig) -> Process {
    let health = free_port();
    let mut shim = rig.spawn(&format!(
        "{} --kubeconfig=admin.kubeconfig --leader-elect=false --controllers=gateway-shim --enable-gateway-api \
         --metrics-listen-address=127.0.0.1:{} --internal-healthz-listen-address=127.0.0.1:{health}",
        CertManager::PROGRAM,
        free_port()
    ));
    shim.until(|| http_get(health, "/livez").is_some());
    shim
}

/// It always takes a Lease, in the namespace that a Pod's file names. So it gets a `/var/run` of its own.
fn start_auto_listener(rig: &Rig, gateway: &str) -> Process {
    rig.kubectl(&format!("delete lease --all -n {UNGUARDED}"));
    let account = "/var/run/secrets/kubernetes.io/serviceaccount";
    let script = format!(
        "mount -t tmpfs none /var/run && mkdir -p {account} && printf {UNGUARDED} >{account}/namespace && \
         exec {AUTO_LISTENER} --gateway-name={gateway} --gateway-namespace={UNGUARDED} \
         --metrics-bind-address=0 --health-probe-bind-address=0"
    );
    // It would give the routes of earlier trials a listener too.
    etcd::empty(rig, Kind::HTTP_ROUTE);
    let log = rig.folder.join(format!("{gateway}.log"));
    let mut process = Process::start(
        rig.command("unshare --map-root-user --mount sh -c").arg(script),
        log.clone(),
    );
    process.until(|| std::fs::read_to_string(&log).unwrap().contains("Starting workers"));
    process
}
