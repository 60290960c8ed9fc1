//! A tunnel and its logins, as the guide sets them up, on the stand-in for Cloudflare.

use gateway_cert_cloudflare_stand_in::{ACCOUNT, Account, Fault, StandIn, TOKEN, Visitor};
use gateway_cert_support::{
    manifests::{EDGE, NONE, annotation},
    objects::{items, patched, plain, text},
};
use gateway_cert_testbed::rig::{
    Backend, Ran, Reader, Rig, Traefik, base64, eventually,
    process::{Process, free_port, http_get},
    source, until,
};
use serde_json::{Value, json};

use crate::{
    commands::LIVE,
    dns::{self, HOSTNAME, records, route},
    guides::{LOGIN, TUNNEL, travel},
};

const ROUTE: &str = "httproute web -n wiki";
const SECRET: &str = "secret gateway-cert-tunnel.infra.edge -n gateway-cert-system";
const VISITORS: [Visitor; 3] = [
    Visitor::Anonymous,
    Visitor::Person("clerk@example.com", &[]),
    Visitor::Person("admin@example.com", &[]),
];

struct Edge {
    cloudflare: StandIn,
    process: Process,
    port: u16,
}

impl Edge {
    /// Follows the guide, and runs the edge as its Deployment would, but on the stand-in.
    fn start(rig: &mut Rig, reader: &mut Reader, cloudflare: StandIn) -> Self {
        reader.run(rig, &format!("echo {TOKEN} >token"));
        travel(reader, rig, TUNNEL);
        dns::roll_out(rig, reader);
        let [config, deployment] = ["configmap", "deployment"]
            .map(|it| rig.get(&format!("{it} gateway-cert-edge -n gateway-cert-system")));
        rig.write(
            "etc/edge/config.yaml",
            format!("{}\napiUrl: {}", text(&config["data"]["config.yaml"]), cloudflare.url),
        );
        rig.write("etc/cloudflare/token", format!("{TOKEN}\n"));

        let (pod, port) = (&deployment["spec"]["template"]["spec"], free_port());
        let mut command = rig.command("gateway-cert");
        command.args(
            items(&pod["containers"][0]["args"]).iter().map(|it| text(it).replace("=/etc", "=etc")),
        );
        command
            .arg(format!("--listen=127.0.0.1:{port}"))
            .env("RUST_LOG", "info,ureq=trace,ureq_proto=trace,gateway_cert=trace");
        command.env(
            "KUBECONFIG",
            rig.kubeconfig_of(&format!("gateway-cert-system/{}", text(&pod["serviceAccountName"]))),
        );
        let mut process = Process::start(&mut command, rig.folder.join(format!("edge-{port}.log")));
        process.until(|| rig.get(SECRET)["data"]["token"].is_string());
        Self { cloudflare, process, port }
    }

    /// For each of the visitors, whether its request reaches the Gateway.
    fn admits(&self, hostname: &str) -> [bool; 3] {
        VISITORS.map(|visitor| {
            self.cloudflare.account().visit(hostname, visitor) == ["https://edge.infra.svc"]
        })
    }

    fn tunnel(&self) -> String {
        text(&self.cloudflare.account().tunnels[0]["id"]).into()
    }

    fn await_two_passes(&self, rig: &Rig) {
        rig.await_quiet();
        let passes = || {
            let page = http_get(self.port, "/metrics").unwrap().1;
            page.lines()
                .find_map(|line| {
                    line.strip_prefix("gateway_cert_edge_passes_total ")?.parse::<u64>().ok()
                })
                .unwrap()
        };
        for _ in 0..2 {
            let before = passes();
            rig.kubectl(&format!("annotate dnsendpoints -n infra --all --overwrite pass={before}"));
            until(|| passes() > before);
        }
    }
}

fn await_event(rig: &Rig, words: &str) {
    until(|| rig.events(ROUTE).iter().any(|event| event.contains(words)));
}

pub fn one_route_brings_a_login_a_rule_and_a_record_and_takes_them_away(rig: &mut Rig) {
    let (mut reader, traefik, cloudflare) =
        (Reader::new(rig), Traefik::start(rig), StandIn::start());
    dns::set_up(rig, &mut reader);
    cloudflare.fail([Some(Fault::RateLimited(3)), Some(Fault::Status(500))]);
    let edge = Edge::start(rig, &mut reader, cloudflare);
    assert_eq!(rig.get(SECRET)["data"]["token"], base64(Account::token(&edge.tunnel())));
    rig.patch(EDGE, &traefik.adapt(annotation("port", traefik.https.to_string())));
    rig.apply(&[plain("Service", "wiki/web")]);
    let (_backend, team, own) =
        (Backend::of(rig, "wiki"), rig.kubeconfig_of("wiki/deployer"), route("wiki/web", HOSTNAME));

    // While Cloudflare takes no application there is no rule, and while it takes no rule there is no record.
    edge.cloudflare.deny(Some("POST access/apps"));
    rig.try_apply_as(&team, &own).succeeded();
    until(|| !rig.all("certificates").is_empty());
    let issued = rig.issue_all();
    await_event(rig, "Access: Apps and Policies: Edit");
    assert_eq!((edge.cloudflare.account().rules().count(), records(rig)), (1, vec![]));
    edge.cloudflare.deny(Some("PUT cfd_tunnel"));
    edge.await_two_passes(rig);
    assert_eq!((edge.cloudflare.account().applications.len(), records(rig)), (1, vec![]));
    edge.cloudflare.deny(None);
    edge.await_two_passes(rig);
    assert_eq!(records(rig), [format!("{HOSTNAME} CNAME {}.cfargotunnel.com", edge.tunnel())]);
    assert_eq!(edge.admits(HOSTNAME), [false, true, true]);
    eventually(|| traefik.request(rig, HOSTNAME), issued[HOSTNAME].then("wiki"));
    await_event(rig, "a login for staff.");
    let explained = rig.plugin(&format!("explain {HOSTNAME} {LIVE} -o json"), "").stdout;
    let shown = &serde_json::from_str::<Value>(&explained).unwrap()["explanations"][0]["edge"];
    assert_eq!([&shown["rule"], &shown["login"]], ["https://edge.infra.svc", "staff"]);

    // Neither a neighbour, even one whose route is stored, nor a recreation changes anything.
    let before = records(rig);
    edge.cloudflare.take_writes();
    let neighbours = patched(route("blog/web", HOSTNAME), &annotation("access", "typo"));
    rig.try_apply_as(&rig.tenant("blog"), &neighbours).assert_rejected("HostnameTaken");
    rig.remove_checks();
    until(|| rig.try_kubectl("apply -f -", &neighbours).ok);
    rig.send("replace --force", &own);
    edge.await_two_passes(rig);
    assert_eq!((records(rig), edge.cloudflare.take_writes()), (before, vec![]));

    reader.account = Some(team);
    travel(&mut reader, rig, LOGIN);
    await_event(rig, "a login for staff and admins.");
    assert_eq!(edge.admits(HOSTNAME), [false, false, true]);
    edge.await_two_passes(rig);

    edge.cloudflare.take_writes();
    rig.kubectl(&format!("delete {ROUTE}"));
    until(|| edge.cloudflare.account().applications.is_empty());
    assert_eq!(
        edge.cloudflare.take_writes()[..2],
        ["PUT cfd_tunnel/configurations", "DELETE access/apps"]
    );
    assert_eq!((records(rig), edge.admits(HOSTNAME)), (vec![], [false; 3]));

    let said = [
        edge.process.log(),
        http_get(edge.port, "/metrics").unwrap().1,
        rig.kubectl("get events -A -o json"),
    ];
    assert_eq!(said[0].matches("Access: Apps and Policies: Edit").count(), 1);
    for secret in [TOKEN, &Account::token(&edge.tunnel())] {
        assert_eq!(said.iter().filter(|it| it.contains(secret)).collect::<Vec<_>>(), NONE);
    }
}

/// Reads the account with Cloudflare's SDK, which fails on an answer that its types do not allow.
const SDK: &str = "
import sys, cloudflare
url, token, account = sys.argv[1:]
api = cloudflare.Cloudflare(base_url=url, api_token=token, _strict_response_validation=True).zero_trust
for tunnel in api.tunnels.cloudflared.list(account_id=account, is_deleted=False):
    if tunnel.config_src == 'cloudflare':
        check = api.tunnels.cloudflared.configurations.get(tunnel.id, account_id=account).config.ingress[0].origin_request.access
names = {policy.id: policy.name for policy in api.access.policies.list(account_id=account, per_page=2)}
for app in api.access.applications.list(account_id=account, per_page=2):
    print(app.domain, check.required and check.aud_tag == [app.aud], [names[it.id].split('_')[2] for it in app.policies])
";

pub fn cloudflared_external_dns_and_the_sdk_take_the_stand_in_for_cloudflare(rig: &mut Rig) {
    let (mut reader, cloudflare) = (Reader::new(rig), StandIn::start());
    let flags = dns::set_up(rig, &mut reader);
    let edge = Edge::start(rig, &mut reader, cloudflare);
    let (url, tunnel) = (edge.cloudflare.url.as_str(), edge.tunnel());
    for name in ["second", "third"] {
        edge.cloudflare.account().add_tunnel(name, "local");
    }
    let environment = [("CLOUDFLARE_BASE_URL", url), ("CF_API_TOKEN", TOKEN)];
    let _external_dns =
        dns::external_dns(rig, &format!("{flags} --provider=cloudflare"), &environment);
    reader.has_issuer = true;
    rig.apply(&[route("wiki/web", HOSTNAME)]);
    let cname =
        || edge.cloudflare.account().records.iter().find(|it| it["type"] == "CNAME").cloned();
    reader.until(rig, |_| cname().is_some());
    let record = cname().unwrap();
    assert_eq!(
        json!([record["name"], record["content"], record["proxied"]]),
        json!([HOSTNAME, format!("{tunnel}.cfargotunnel.com"), true])
    );

    let credentials =
        base64(json!({ "zoneID": "z", "accountID": ACCOUNT, "apiToken": TOKEN }).to_string());
    rig.write(
        "cert.pem",
        format!(
            "-----BEGIN ARGO TUNNEL TOKEN-----\n{credentials}\n-----END ARGO TUNNEL TOKEN-----\n"
        ),
    );
    rig.write("rules.yaml", edge.cloudflare.account().configurations[&tunnel].to_string());
    let cloudflared = |arguments: &str| {
        let line = format!(
            "cloudflared tunnel --no-autoupdate --origincert cert.pem --api-url {url} --config rules.yaml {arguments}"
        );
        Ran::of(&mut rig.command(&line)).succeeded().stdout
    };
    let listed: Value = serde_json::from_str(&cloudflared("list --output json")).unwrap();
    assert_eq!(
        items(&listed).iter().map(|it| text(&it["name"])).collect::<Vec<_>>(),
        ["gateway-cert_cluster-1_infra_edge", "second", "third"]
    );
    assert_eq!(
        base64(cloudflared("token gateway-cert_cluster-1_infra_edge").trim()),
        rig.get(SECRET)["data"]["token"]
    );
    assert!(cloudflared("ingress validate").ends_with("OK\n"));
    assert!(
        cloudflared(&format!("ingress rule https://{HOSTNAME}"))
            .contains("service: https://edge.infra.svc")
    );
    assert!(
        cloudflared("ingress rule https://other.example.com").contains("service: http_status:404")
    );

    let mut python = rig.command("python3 -c");
    python.args([SDK, url, TOKEN, ACCOUNT]).env("PYTHONPATH", source("cloudflare-python").unwrap());
    assert_eq!(Ran::of(&mut python).succeeded().stdout, format!("{HOSTNAME} True ['staff']\n"));

    rig.kubectl(&format!("delete {ROUTE}"));
    until(|| edge.cloudflare.account().records.is_empty());
}
