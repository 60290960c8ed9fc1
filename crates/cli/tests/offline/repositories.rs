//! Folders as people keep them in Git.

use std::{env, fs, process::Command};

use crate::{Ran, data, run};

const GATEWAY: &str =
    include_str!("../../../../test_data/cli/repositories/placeholder/gateway.yaml");
const PLANNED: &str = "Gateway infra/edge: no change; 1 of 64 slots used\n";

/// `arguments` end with the flag for `test_data/cli/repositories/<name>`.
fn run_in(arguments: &str, name: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gateway-cert"));
    command.env_clear().env("PATH", env::var_os("PATH").unwrap());
    command.current_dir(data("cli/repositories")).args(arguments.split(' ')).arg(name);
    crate::finish(&mut command)
}

#[test]
fn a_solver_is_not_the_applications_route() {
    let (status, stdout, _) = run_in("explain a.example.com -f", "only-a-solver.yaml");
    assert!(status == 1 && stdout.contains("broken routes      No route takes"), "{stdout}");
}

#[test]
fn an_alias_as_a_key_and_a_namespace_to_be_replaced_block_nothing() {
    for name in ["alias-key.yaml", "placeholder"] {
        let (status, stdout, _) = run_in("plan -f", name);
        assert_eq!((status, stdout.as_str()), (0, PLANNED));
    }
}

#[test]
fn a_variable_is_named_with_its_line() {
    let (_, stdout, stderr) = run_in("plan -f", "variable");
    assert!(stdout.contains("a variable in it was not substituted"), "{stdout}");
    assert!(stderr.contains("all.yaml: line 17: the variable ${DOMAIN} in"), "{stderr}");
    let port = GATEWAY.replace("80", "${PORT}").replace("- {", "- ").replace(", p", "\n    p");
    let (status, _, stderr) = run("plan -f -", &[("in", &port.replace("HTTP}", "HTTP"))]);
    assert!(status == 2 && stderr.contains("the variable ${PORT} in"), "{stderr}");
}

#[test]
fn a_namespace_that_a_kustomization_outside_the_files_may_set_is_said_and_gets_no_command() {
    let files = "-f kustomize/route.yaml -f";
    let (status, stdout, stderr) =
        run_in(&format!("explain shop.example.com {files}"), "kustomize/gateway.yaml");
    assert!(stderr.contains("assumed the namespace default for Gateway edge"), "{stderr}");
    assert!(stderr.contains("name the repository's root with -f"), "{stderr}");
    assert!(status == 0 && stdout.contains("?      routes      Gateway edge in"), "{stdout}");
    assert!(!stdout.contains("kubectl"), "{stdout}");

    let (_, stdout, stderr) =
        run_in(&format!("explain shop.example.com -n infra {files}"), "kustomize/gateway.yaml");
    assert!(stdout.contains("shop/web attaches") && !stderr.contains("assumed"), "{stderr}");
}

#[test]
fn a_kustomization_gives_its_namespace_whatever_the_flag_says() {
    let (status, stdout, stderr) = run_in("explain shop.example.com -n other -f", "kustomize");
    assert!(status == 0 && stdout.contains("on Gateway infra/edge"), "{stdout}");
    assert!(stderr.contains("read 1 file that no kustomization lists"), "{stderr}");
}

#[test]
fn a_route_is_found_through_the_namespaces_and_variables_of_flux() {
    let (status, stdout, _) = run_in("explain shop.example.com -f", "flux");
    assert!(
        status == 0 && stdout.starts_with("shop.example.com on Gateway network/edge"),
        "{stdout}"
    );
    assert!(stdout.contains("ok     routes      HTTPRoute shop/web attaches"), "{stdout}");
}

#[test]
fn a_hostname_in_helm_values_is_unknown_and_its_release_is_named() {
    let (status, stdout, stderr) = run_in("explain docs.example.com -f", "flux");
    let link = "?      routes      HelmRelease docs in flux/apps/shop/release.yaml is not rendered. Render it with helm template.";
    assert!(status == 0 && stdout.contains(link) && !stdout.contains("kubectl"), "{stdout}");
    assert!(stderr.contains("did not render 1 chart (helm template does)"), "{stderr}");
}

#[test]
fn no_advice_leads_from_https_to_plain_http() {
    let written = fs::read_to_string(data("cli/ownership/missing-https-listener.yaml")).unwrap();
    let other_host = "filters: [{type: RequestRedirect, requestRedirect: {hostname: example.com}}]";
    let https = "  - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: tls}]}}\n  - {name: http,";
    for manifests in [
        written.clone(),
        written.replace("sectionName: https", "port: 443"),
        written.replace("backendRefs: [{name: web, port: 80}]", other_host),
        written.replace("sectionName: https", "sectionName: https, port: 80"),
        written
            .replace("sectionName: https", "sectionName: https, port: 80")
            .replace("  - {name: http,", https),
        written.replace("sectionName: https", "port: 443").replace("  - {name: http,", https),
    ] {
        let (_, plan, _) = run("plan -f -", &[("in", &manifests)]);
        assert!(
            plan.contains("NoMatchingListener") && !plan.contains("Attach it"),
            "{manifests}{plan}"
        );
        let (status, explanation, _) = run("explain app.example.com -f -", &[("in", &manifests)]);
        let names_http = ["http\"", "http ", "http\n"].iter().any(|it| explanation.contains(it));
        assert!(status == 1 && !names_http, "{manifests}{explanation}");
    }
    let to_https = other_host.replace("hostname: example.com", "scheme: https");
    let redirect = written.replace("backendRefs: [{name: web, port: 80}]", &to_https);
    assert!(run("plan -f -", &[("in", &redirect)]).1.contains("Attach it to listener http "));
}

#[test]
fn a_kustomization_is_rendered_by_kubectl() {
    let (status, _, stderr) = run_in("plan -k", "placeholder");
    assert!(status == 2 && stderr.contains("no folder with a kustomization.yaml"), "{stderr}");
    let (status, stdout, stderr) = run_in("plan -k", "kustomize");
    if Command::new("kubectl").arg("--help").output().is_ok() {
        assert_eq!(stdout, PLANNED.replace("1 of", "2 of"));
    } else {
        assert!(status == 2 && stderr.contains("cannot run kubectl"), "{stderr}");
        eprintln!("skipped the rendering: kubectl is not installed");
    }
}

#[test]
fn what_holds_nothing_to_plan_from_is_summed_up_in_one_line() {
    let patch = "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\nmetadata: {name: edge, namespace: infra}";
    let (partial, example) = (format!("{patch}\nspec: {{}}"), GATEWAY.replace("edge", "<NAME>"));
    let template = GATEWAY.replace("spec:", "{{- if .Values.on }}\nspec:");
    let files = [
        ("gateway.yaml", GATEWAY),
        ("kustomization.yaml", "resources: [gateway.yaml]"),
        ("broken.yaml", "a: [b"),
        ("patch.yaml", patch),
        ("partial.yaml", &partial),
        ("example.yaml", &example),
        ("template.yaml", &template),
    ];
    let (status, stdout, stderr) = run("plan -f .", &files);
    assert_eq!((status, stdout.as_str(), stderr.lines().count()), (0, PLANNED, 2), "{stderr}");
    assert!(stderr.contains("skipped 3 files or") && stderr.contains("2 templates"), "{stderr}");
    let (_, _, stderr) = run("plan -v -f .", &files);
    for (name, _) in &files[2..] {
        assert!(stderr.contains(name), "{name}: {stderr}");
    }
    // A file that is asked for by name is never skipped.
    for (name, _) in &files[1..4] {
        assert_eq!(run(&format!("plan -f gateway.yaml -f {name}"), &files).0, 2, "{name}");
    }
}

#[test]
fn every_blocker_is_listed_at_once() {
    let (port, syntax) = (GATEWAY.replace("80", "http"), GATEWAY.replace("HTTP}", "HTTP"));
    let (status, stdout, stderr) = run("plan -f .", &[("a.yaml", &port), ("b.yaml", &syntax)]);
    assert_eq!((status, stdout.as_str()), (2, ""));
    for words in ["the manifests have 2 faults", "a.yaml: line 7: ", "b.yaml: line "] {
        assert!(stderr.contains(words), "{stderr}");
    }
}

#[test]
fn no_cluster_is_said_once() {
    for command in ["plan", "list", "explain shop.test"] {
        let (status, _, stderr) = run(command, &[]);
        assert_eq!((status, stderr.lines().count()), (2, 1), "{stderr}");
        assert_eq!(stderr.matches(": ").count(), 1, "{stderr}");
    }
}

#[test]
fn settings_are_checked_with_no_cluster() {
    assert_eq!(run("check-settings -", &[("in", "port: 8443")]).0, 0);
    let (status, _, stderr) = run("check-settings in", &[("in", "port: 1\nprot: 2")]);
    assert!(status == 2 && stderr.contains("in: line 2: InvalidSettings"), "{stderr}");
}
