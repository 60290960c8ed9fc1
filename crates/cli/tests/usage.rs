//! What the command does before it has a cluster. `make test-cluster` has the rest.
#![cfg(test)]

use std::{
    fs,
    net::TcpListener,
    path::Path,
    process::{Command, Output},
};

use serde_json::json;

fn controller(flags: &str, kubeconfig: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gateway-cert"));
    command.env_clear().env("KUBECONFIG", kubeconfig);
    command.arg("controller").args(flags.split_whitespace()).output().unwrap()
}

#[track_caller]
fn assert_refused(flags: &str, kubeconfig: &Path, words: &str) {
    let output = controller(flags, kubeconfig);
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{stderr}");
    assert!(stderr.contains(words), "{stderr}");
}

fn nowhere() -> &'static Path {
    Path::new("/no/such/kubeconfig")
}

#[test]
fn a_bad_flag_is_named_with_what_it_takes() {
    for (flag, words) in [
        ("--policy=a,metadata.name!=b", "'--policy <NAME>': use a-z, 0-9"),
        ("--lease-namespace=../x", "'--lease-namespace <NAMESPACE>': use a-z, 0-9"),
        ("--patience=0", "'--patience <SECONDS>': 0 is not in 1..=3600"),
        ("--lease-duration=15s", "'--lease-duration <SECONDS>'"),
        ("--default-gateway=infra/edge", "'--default-gateway <NAME>': use a-z, 0-9"),
        ("--default-gateway=edge", "not provided:\n  --default-gateway-namespace"),
        ("--default-section-name=web", "  --default-gateway <NAME>"),
        ("--listen=8080", "'--listen <IP:PORT>'"),
    ] {
        assert_refused(flag, nowhere(), words);
    }
}

#[test]
fn without_a_cluster_it_says_how_to_give_it_one() {
    assert_refused("--listen=127.0.0.1:0", nowhere(), "point KUBECONFIG at a kubeconfig file");
}

#[test]
fn an_address_that_is_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    assert_refused(&format!("--listen={address}"), nowhere(), &format!("listen on {address}."));
}

#[test]
fn an_api_server_that_hangs_up_is_an_error_and_no_missing_crd() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let cluster = json!({ "server": format!("http://{}", server.local_addr().unwrap()) });
    std::thread::spawn(move || server.incoming().for_each(drop));
    let config = json!({
        "current-context": "test",
        "clusters": [{ "name": "test", "cluster": cluster }],
        "contexts": [{ "name": "test", "context": { "cluster": "test" } }],
    });
    let kubeconfig = tempfile::NamedTempFile::new().unwrap();
    fs::write(&kubeconfig, config.to_string()).unwrap();
    assert_refused("--listen=127.0.0.1:0", kubeconfig.path(), "cannot use the API server");
}

#[test]
fn each_flag_is_in_the_manual() {
    let help = String::from_utf8(controller("-h", nowhere()).stdout).unwrap();
    let flags = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next());
    let rows = include_str!("../../../docs/reference/operations.md").lines();
    let documented = rows.filter_map(|row| row.strip_prefix("| `--")?.split('`').next());
    assert_eq!(documented.collect::<Vec<_>>(), flags.collect::<Vec<_>>());
}
