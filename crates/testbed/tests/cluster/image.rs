//! The image that `make push` publishes, run as a container runtime would.

use std::{fs, path::Path, process::Command};

use gateway_cert_support::{manifests::web, objects::items};
use gateway_cert_testbed::{
    manifest::text,
    rig::{
        Ran, Reader, Rig, Traefik, eventually,
        process::{Process, free_port, http_get},
    },
};
use serde_json::Value;

use crate::{
    guides::{PUBLISH, travel},
    traffic::routed,
};

/// Runs its arguments as `user`, with `root` as the root of the file system.
fn confined(rig: &Rig, user: &str, root: &Path) -> Command {
    let (uid, gid) = user.split_once(':').unwrap();
    let is_root = Ran::of(&mut rig.command("id -u")).stdout.trim() == "0";
    let mut command = rig.command(&if is_root {
        format!("chroot --userspec={user}")
    } else {
        format!("unshare --map-user={uid} --map-group={gid} --root")
    });
    command.arg(root).env_remove("KUBECONFIG").env_remove("HOME");
    command
}

/// What the kubelet gives a container of the companion's account: three files, and two variables.
fn mount_account(rig: &Rig, root: &Path, container: &mut Command) {
    let folder = root.join("var/run/secrets/kubernetes.io/serviceaccount");
    fs::create_dir_all(&folder).unwrap();
    let token = rig.kubectl("create token gateway-cert -n gateway-cert-system");
    let files = [
        ("token", token.trim()),
        ("namespace", "gateway-cert-system"),
        ("ca.crt", &rig.authority.0.pem()),
    ];
    for (name, content) in files {
        fs::write(folder.join(name), content).unwrap();
    }
    let server = rig.kubectl("config view -o jsonpath={.clusters[0].cluster.server}");
    let port = server.rsplit_once(':').unwrap().1;
    container.envs([("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", port)]);
}

pub fn the_companion_runs_from_it_as_its_own_user_with_no_other_file(rig: &mut Rig) {
    let mut reader = Reader::new(rig);
    reader.start_registry(rig);
    travel(&mut reader, rig, PUBLISH);
    let image = format!("{}/gateway-cert:v{}", reader.registry, env!("CARGO_PKG_VERSION"));
    let root = rig.folder.join(format!("root-{}", free_port()));
    let pull = format!(
        "platform=$(crane manifest {image} | jq -r '.manifests[0].platform | .os + \"/\" + .architecture')
        mkdir {0} && crane export --platform $platform {image} - | tar -xvC {0} >files
        crane config --platform $platform {image}",
        root.display()
    );
    let config = serde_json::from_str::<Value>(&reader.run(rig, &pull)).unwrap()["config"].take();
    assert_eq!(reader.run(rig, "cat files"), "gateway-cert\n");
    assert_eq!(config["User"], "65532:65532");
    // The reader has run the companion of this build meanwhile.
    drop(reader);
    rig.kubectl("delete lease -n gateway-cert-system --all");

    let (mut container, port) = (confined(rig, text(&config, "/User"), &root), free_port());
    let words = items(&config["Entrypoint"]).iter().chain(items(&config["Cmd"]));
    container.args(words.filter_map(Value::as_str)).arg(format!("--listen=127.0.0.1:{port}"));
    mount_account(rig, &root, &mut container);
    let mut companion = Process::start(&mut container, rig.folder.join("image.log"));
    companion.until(|| matches!(http_get(port, "/readyz"), Some((200, _))));

    // Only the companion writes the grant for this Secret.
    let traefik = Traefik::start(rig);
    rig.apply(&[traefik.edge(), web()]);
    let (served, _backend) = (rig.issue("shop").then("shop"), routed(rig, "shop"));
    eventually(|| traefik.request(rig, "shop.test"), served);
    companion.signal("TERM");
    assert_eq!(companion.wait().code(), Some(0));
}
