//! `plan`, `explain` and `list` on manifests. `make test-cluster` has them on a real API server.
#![cfg(test)]

mod change;
mod continuity;
mod golden;
mod incomplete;
mod ingresses;
mod input;
mod own_secrets;
mod ownership;
mod repositories;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

/// The exit status, standard output and standard error.
type Ran = (i32, String, String);

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data").join(path)
}

/// The exit status and the standard output, for the whole cluster in `test_data/cli/<file>`.
fn run_on(arguments: &str, file: &str) -> (i32, String) {
    let manifests = fs::read_to_string(data("cli").join(file)).unwrap();
    let (status, stdout, _) = run(&format!("{arguments} -f -"), &[("cluster.yaml", &manifests)]);
    (status, stdout)
}

/// The same for `objects`.
fn run_with(arguments: &str, objects: &[serde_json::Value]) -> (i32, String) {
    let list = serde_json::json!({ "apiVersion": "v1", "kind": "List", "items": objects });
    let (status, stdout, stderr) =
        run(&format!("{arguments} -f -"), &[("cluster.json", &list.to_string())]);
    (status, if status == 2 { stderr } else { stdout })
}

/// Runs the command in a folder of `files`, with the first on its standard input, and no kubeconfig.
fn run(arguments: &str, files: &[(&str, &str)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_gateway-cert"));
    command.env_clear().env("KUBECONFIG", "none").current_dir(&folder).args(arguments.split(' '));
    if let Some((first, _)) = files.first() {
        command.stdin(File::open(folder.path().join(first)).unwrap());
    }
    finish(&mut command)
}

fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    for text in [&stdout, &stderr] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    (output.status.code().unwrap(), stdout, stderr)
}
