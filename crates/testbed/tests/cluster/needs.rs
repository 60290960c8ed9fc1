//! What a case needs besides the control plane, and why it is skipped without that.

use gateway_cert_testbed::rig::{
    CertManager, Crds, Engine, TOOLS, has_only_loopback, is_on_path, source,
};

/// `needs` are programs, folders below `$SOURCES` with a slash at the end, `ListenerSet` or `no network`.
pub fn first_lacking(needs: &[&str], crds: &Crds) -> Option<String> {
    TOOLS.iter().chain(needs).find_map(|&need| match need {
        "ListenerSet" => {
            crds.listener_sets().is_none().then(|| "this Gateway API has no ListenerSets".into())
        }
        "no network" => (!has_only_loopback()).then(|| {
            "a program listens on every interface, and there are more than loopback".into()
        }),
        folder if folder.ends_with('/') => {
            source(folder).is_none().then(|| format!("SOURCES has no {folder}"))
        }
        program if !is_on_path(program) => Some(format!("{program} is not on PATH")),
        CertManager::PROGRAM => {
            CertManager::crds().is_none().then(|| "CERT_MANAGER_CRDS is not set".into())
        }
        "policy-server" => {
            (Engine::chosen() == Engine::TestBed).then(|| "WEBHOOK is testbed".into())
        }
        _ => None,
    })
}
