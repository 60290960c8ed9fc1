//! Names for new listeners and objects. Clusters store them and routes refer to them, so the scheme
//! and its hash must never change.

use std::hash::Hasher;

use fnv::FnvHasher;

use crate::k8s::{
    CHECK_PREFIX, Hostname, MANAGED_PREFIX, MAX_SUBDOMAIN, ObjectName, claiming_object,
};

/// A dash and eight hexadecimal digits.
const SUFFIX_LENGTH: usize = 9;

/// `auto-<certificate>-<hostname>` or, if that is too long or taken, its start and a hash.
pub(crate) fn listener_name(
    certificate: &ObjectName,
    hostname: &Hostname,
    max_length: usize,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    let plain = [&prefixed(certificate), "-", &hostname.object_name()].concat().replace('.', "-");
    free(plain, &[certificate.as_str(), hostname.as_str()], max_length, is_taken)
}

/// `auto-<certificate>-<hash>`. A new Secret gets a new name, so the old grant can outlast the change.
pub(crate) fn grant_name(
    certificate: &ObjectName,
    secret: &ObjectName,
    gateway: &ObjectName,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    let plain = prefixed(certificate).replace('.', "-");
    let identity = [certificate.as_str(), secret.name(), gateway.as_str()];
    hashed(&plain, &identity, MAX_SUBDOMAIN, is_taken)
}

/// `auto-<certificate>-<gateway>`, and `-<number>` from a Certificate's second ListenerSet on.
pub(crate) fn set_name(
    certificate: &ObjectName,
    gateway: &ObjectName,
    number: usize,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    let number = if number > 1 { format!("-{number}") } else { String::new() };
    let plain = format!("{}-{}{number}", prefixed(certificate), gateway.name());
    let identity = [certificate.as_str(), gateway.as_str()];
    free(plain.replace('.', "-"), &identity, MAX_SUBDOMAIN, is_taken)
}

/// `<namespace>-<service>`, which `a-b/c` and `a/b-c` cannot both have.
pub(crate) fn route_name(service: &ObjectName, is_taken: impl Fn(&str) -> bool) -> String {
    free(service.as_str().replace('/', "-"), &[service.as_str()], MAX_SUBDOMAIN, is_taken)
}

/// `<service>-backend`.
pub(crate) fn backend_grant_name(service: &ObjectName, is_taken: impl Fn(&str) -> bool) -> String {
    free(format!("{}-backend", service.name()), &[service.as_str()], MAX_SUBDOMAIN, is_taken)
}

/// The hostname itself, so that its author can tell what to wait for.
pub(crate) fn certificate_name(hostname: &Hostname, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = hostname.object_name();
    if plain.len() <= MAX_SUBDOMAIN && !is_taken(&plain) {
        return plain;
    }
    hashed(&plain.replace('.', "-"), &[hostname.as_str()], MAX_SUBDOMAIN, is_taken)
}

/// `auto-<hostname>-<hash>`. The companion cannot see Secrets, so this must be a name that nobody
/// has given to another. A Certificate that is written again finds its Secret, and is not reissued.
pub(crate) fn secret_name(hostname: &Hostname, is_taken: impl Fn(&str) -> bool) -> String {
    hashed(&flattened(hostname), &[hostname.as_str()], MAX_SUBDOMAIN, is_taken)
}

/// `auto--check-<hash>`. Gateways that share a data plane get different ones.
pub(crate) fn check_name(
    secret: &ObjectName,
    gateway: &ObjectName,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    hashed(CHECK_PREFIX, &[secret.as_str(), gateway.as_str()], MAX_SUBDOMAIN, is_taken)
}

/// That of the DNSEndpoint for `hostname`, in the namespace of its `gateway`.
pub(crate) fn dns_endpoint_name(hostname: &Hostname, gateway: &ObjectName) -> String {
    hashed(&flattened(hostname), &[gateway.as_str(), hostname.as_str()], MAX_SUBDOMAIN, |_| false)
}

fn flattened(hostname: &Hostname) -> String {
    format!("{MANAGED_PREFIX}{}", hostname.object_name()).replace('.', "-")
}

/// `auto-` and the name of the Certificate or the route that claims.
fn prefixed(claimant: &ObjectName) -> String {
    [MANAGED_PREFIX, claiming_object(claimant).1.name()].concat()
}

/// `plain` or, if that is too long or taken, its start and a hash of `identity`.
fn free(
    plain: String,
    identity: &[&str],
    max_length: usize,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    if plain.len() <= max_length && !is_taken(&plain) {
        return plain;
    }
    hashed(&plain, identity, max_length, is_taken)
}

/// The start of `plain`, and a hash of `identity`.
fn hashed(
    plain: &str,
    identity: &[&str],
    max_length: usize,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    let start: String = plain.chars().take(max_length.saturating_sub(SUFFIX_LENGTH)).collect();
    let (start, identity) = (start.trim_end_matches('-'), identity.join("/"));

    // A tenant can compute a hash too, and take that name first: hence more than one attempt.
    let mut attempt = 0;
    loop {
        let name = format!("{start}-{:08x}", hash(&format!("{attempt}/{identity}")));
        if !is_taken(&name) {
            return name;
        }
        attempt += 1;
    }
}

/// 64-bit FNV-1a, folded to 32 bits.
pub(crate) fn hash(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    let hash = hasher.finish();
    (hash >> 32) ^ (hash & 0xffff_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(max_length: usize, taken: &[&str]) -> String {
        let hostname = "*.example.com".parse().unwrap();
        let certificate = ObjectName::new("shop", "web.v2");
        listener_name(&certificate, &hostname, max_length, |name| taken.contains(&name))
    }

    #[test]
    fn a_name_that_just_fits_is_left_whole() {
        assert_eq!(name(32, &[]), "auto-web-v2-wildcard-example-com");
    }

    #[test]
    fn a_long_name_is_cut_and_ends_in_a_fixed_hash() {
        assert_eq!(name(31, &[]), "auto-web-v2-wildcard-e-35413aba");
        assert_eq!(name(30, &[]), "auto-web-v2-wildcard-35413aba");
        assert_eq!(name(15, &[]), "auto-w-35413aba");
    }

    #[test]
    fn a_taken_name_gets_a_hash_and_a_taken_hash_gets_another() {
        let plain = "auto-web-v2-wildcard-example-com";
        let hashed = format!("{plain}-35413aba");
        assert_eq!(name(253, &[plain]), hashed);
        assert_eq!(name(253, &[plain, &hashed]), format!("{plain}-b0904617"));
    }
}
