//! One pass over the account. Its order is what keeps a login in front of its hostname:
//!
//! 1. List everything. If a list fails, nothing is written.
//! 2. Give each hostname its application.
//! 3. Give each tunnel its rules, with none for a hostname that lacks its login.
//! 4. Give each hostname that has a rule its record, and take the others' away.
//! 5. Delete the applications that no hostname needs, if every tunnel and record is as it should be.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use gateway_cert_planner::{DnsEndpoint, Hostname, ObjectName, TunnelStatus};
use serde_json::Value;

use crate::{
    access::Logins,
    cloudflare::{Client, Failure},
    config::{Config, GatewayName, Label, Origin},
    guard::Guard,
    rules::Rules,
    tunnels::Tunnels,
};

/// What the edge reads and writes in Kubernetes. Each error is one line for the log.
#[expect(clippy::missing_errors_doc, reason = "the comment above covers them")]
pub trait Kubernetes {
    /// The companion's `DNSEndpoint`s in `namespace`, all of them.
    fn endpoints(&self, namespace: &str) -> Result<Vec<Value>, String>;

    /// Sends one of them a merge patch.
    fn patch_endpoint(&self, id: &ObjectName, patch: &Value) -> Result<(), String>;

    /// Makes `token` the key `token` of the Secret `name`, unless it is that.
    fn store_token(&self, name: &str, token: &str) -> Result<(), String>;
}

/// What came of a pass.
#[derive(Debug, Default)]
pub struct Outcome {
    /// What has failed, so that another pass is due. None has a token in it.
    pub failures: BTreeSet<String>,
    /// How long Cloudflare wants no request.
    pub pause: Option<Duration>,
    /// For each Gateway whose rules are as they should be, the hostnames that have one.
    pub published: BTreeMap<ObjectName, usize>,
    /// For the same, the hostnames that are served and have none.
    pub unpublished: BTreeMap<ObjectName, usize>,
}

struct Pass<'a> {
    config: &'a Config,
    client: &'a Client,
    cluster: &'a dyn Kubernetes,
    outcome: Outcome,
}

/// The name of the Secret with the token of the tunnel of `gateway`. No namespace has a dot in its name.
pub fn token_secret(gateway: &ObjectName) -> String {
    format!("gateway-cert-tunnel.{}.{}", gateway.namespace(), gateway.name())
}

/// Brings the account and the records as near to what `cluster` asks for as it can. `token` is the API's.
pub fn pass(config: &Config, token: &str, cluster: &dyn Kubernetes) -> Outcome {
    let client = &Client::new(config, token);
    let mut pass = Pass { config, client, cluster, outcome: Outcome::default() };
    let result = pass.run();
    pass.note(result);
    Outcome { pause: client.pause(), ..pass.outcome }
}

impl Pass<'_> {
    fn run(&mut self) -> Result<(), Failure> {
        let Self { config, client, .. } = *self;
        let (tunnels, mut logins) = (Tunnels::list(client, config)?, Logins::list(client, config)?);
        // Last, so that a login that a tenant asks for during those lists is not missed.
        let endpoints = self.endpoints()?;

        for (Label(name), people) in config.access.iter().flat_map(|access| &access.policies) {
            for body in people.joined_with(&[]) {
                self.note(logins.policy(name, &body));
            }
        }
        let guards = self.guards(&endpoints, &mut logins);

        let mut is_settled = true;
        for (GatewayName(gateway), origin) in &config.gateways {
            let own: Vec<_> = endpoints.iter().filter(|it| it.gateway == *gateway).collect();
            let published = self.publish(gateway, origin, &own, (&tunnels, &guards));
            is_settled &= self.note(published).is_some();
        }

        // A tunnel that has left the configuration may still run, with the rules that it had.
        let mut leftovers = Vec::new();
        for tunnel in tunnels.unused() {
            if !tunnels.is_to_be_deleted(tunnel)
                || self.note(client.delete_tunnel(tunnel)).is_none()
            {
                leftovers.push(Rules::new(client.configuration(tunnel)?));
            }
        }
        if is_settled {
            let guarded = guards.iter().filter(|(_, guard)| !matches!(guard, Guard::Open));
            let kept = guarded
                .map(|(hostname, _)| hostname.as_str())
                .chain(leftovers.iter().flat_map(Rules::hostnames));
            let failures = logins.delete_others(&kept.collect());
            self.outcome.failures.extend(failures.into_iter().map(|Failure(line)| line));
        }
        Ok(())
    }

    /// Those of the Gateways of the configuration, in order of hostname.
    fn endpoints(&self) -> Result<Vec<DnsEndpoint>, Failure> {
        let gateways: BTreeSet<_> = self.config.gateways().collect();
        let mut all = Vec::new();
        for namespace in gateways.iter().map(|id| id.namespace()).collect::<BTreeSet<_>>() {
            all.extend(
                self.cluster
                    .endpoints(namespace)
                    .map_err(Failure)?
                    .iter()
                    .filter_map(DnsEndpoint::from_json),
            );
        }
        all.retain(|endpoint| gateways.contains(&endpoint.gateway));
        all.sort_by(|a, b| a.hostname.cmp(&b.hostname));
        Ok(all)
    }

    /// For each hostname that is served. One that is on two Gateways has one application, and needs the
    /// policies of both.
    fn guards<'e>(
        &mut self,
        endpoints: &'e [DnsEndpoint],
        logins: &mut Logins,
    ) -> BTreeMap<&'e Hostname, Guard> {
        let mut guards = BTreeMap::new();
        for same in endpoints.chunk_by(|a, b| a.hostname == b.hostname) {
            let Some(DnsEndpoint { hostname, .. }) = same.iter().find(|it| is_served(it)) else {
                continue;
            };
            let added = same
                .iter()
                .flat_map(|it| &it.request)
                .flat_map(|it| &it.access)
                .map(String::as_str);
            let (guard, failure) =
                Guard::ensure(hostname, &added.collect(), self.config.access.as_ref(), logins);
            self.outcome.failures.extend(failure.map(|Failure(line)| line));
            guards.insert(hostname, guard);
        }
        guards
    }

    /// Writes the rules and the records of one Gateway.
    fn publish(
        &mut self,
        gateway: &ObjectName,
        origin: &Origin,
        endpoints: &[&DnsEndpoint],
        (tunnels, guards): (&Tunnels, &BTreeMap<&Hostname, Guard>),
    ) -> Result<(), Failure> {
        let name = gateway.as_str();
        // One that the companion wrote before the Gateway had a tunnel may still be in its grace period.
        let (endpoints, direct): (Vec<_>, Vec<_>) =
            endpoints.iter().copied().partition(|it| it.request.is_some());
        if endpoints.is_empty() && !direct.is_empty() {
            return Err(Failure(format!(
                "the companion leads the records of {name} to its addresses, past any login. Give it --tunnels={name}"
            )));
        }
        let tunnel = tunnels.ensure(gateway, origin)?;
        let stored = self.client.token(&tunnel).and_then(|token| {
            self.cluster.store_token(&token_secret(gateway), &token).map_err(Failure)
        });
        self.note(stored);
        let rules = Rules::new(self.client.configuration(&tunnel)?);
        if !endpoints.iter().any(|it| is_served(it)) && rules.has_hand_written(origin) {
            return Err(Failure(format!(
                "no hostname of {name} is served yet, so its tunnel keeps its hand-written rules. Check that the companion has --tunnels={name}"
            )));
        }

        let (mut ours, mut answers) = (Vec::new(), Vec::new());
        for endpoint in endpoints {
            let guard = guards.get(&endpoint.hostname).filter(|_| is_served(endpoint));
            let (rule, status) =
                guard.map(|it| it.publish(endpoint, &tunnel, origin, &rules)).unzip();
            ours.extend(rule.flatten());
            answers.push((endpoint, status));
        }
        let count = ours.len();
        let written = rules
            .with(ours, origin)
            .map(|config| self.client.configure(&tunnel, &config))
            .transpose();
        if written.is_ok() {
            self.outcome.published.insert(gateway.clone(), count);
            self.outcome.unpublished.insert(
                gateway.clone(),
                answers.iter().filter(|(_, status)| status.is_some()).count() - count,
            );
        } else {
            answers.retain(|(_, status)| !matches!(status, Some(TunnelStatus::Published { .. })));
        }
        let patches = answers.iter().filter_map(|(endpoint, status)| {
            Some((&endpoint.id, endpoint.answer(status.as_ref())?))
        });
        let failed: Vec<_> = patches
            .filter_map(|(id, patch)| self.cluster.patch_endpoint(id, &patch).err())
            .collect();
        written.and(failed.into_iter().next().map_or(Ok(()), |line| Err(Failure(line))))
    }

    /// A failure is only noted, since one hostname or Gateway must not hold up the others.
    fn note<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|Failure(line)| self.outcome.failures.insert(line)).ok()
    }
}

fn is_served(endpoint: &DnsEndpoint) -> bool {
    endpoint.request.as_ref().is_some_and(|request| request.served)
}
