//! `make bench`, whose tables are those of `docs/reference/performance.md`. Arguments choose among its parts.
#![cfg(test)]

mod api;
mod bulk;
mod cluster;
mod commands;
mod companion;
mod estate;
mod etcd;
mod floods;
mod guest;
mod meter;
mod peers;
mod routes;
mod samples;
mod server;
mod sets;
mod tenants;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use gateway_cert_testbed::rig::{Crds, TOOLS, is_on_path};

const SIZES: [usize; 4] = [100, 1000, 10_000, 100_000];

fn main() {
    let chosen: Vec<_> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let parts: [(_, fn(), _); 10] = [
        ("guest", guest::run, false),
        ("floods", floods::run, false),
        ("server", server::run, true),
        ("companion", companion::run, true),
        ("sets", sets::run, true),
        ("routes", routes::run, true),
        ("tenants", tenants::run, true),
        ("bulk", bulk::run, true),
        ("commands", commands::run, true),
        ("peers", peers::run, true),
    ];
    for (name, run, needs_cluster) in parts {
        if !chosen.is_empty() && !chosen.iter().any(|it| it == name) {
            continue;
        }
        println!("\n# {name}");
        match TOOLS.iter().chain(&["policy-server"]).find(|it| needs_cluster && !is_on_path(it)) {
            Some(tool) => println!("skipped: {tool} is not on PATH"),
            None => run(),
        }
    }
}

/// The annotated module of `policy`, or of a yardstick.
fn module(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("bench").join(format!("{name}.wasm"))
}

/// An empty folder for the files and logs of a cluster.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("bench-{name}"));
    fs::remove_dir_all(&folder).ok();
    folder
}

fn crds() -> Crds {
    let folder = env::var_os("CRD_DIR").expect("`make bench` runs this").into();
    Crds { folder, gateway_api: "gateway-api".into() }
}
