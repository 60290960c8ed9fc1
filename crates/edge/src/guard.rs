//! What stands in front of one served hostname, and so whether it gets a rule.

use std::collections::BTreeSet;

use gateway_cert_planner::{DnsEndpoint, Hostname, TunnelStatus};

use crate::{
    access::{Logins, NoLogin},
    cloudflare::{Failure, Tunnel},
    config::{Access, Label, Origin},
    login::Login,
    rules::{Rule, Rules, TokenCheck},
};

pub(crate) enum Guard {
    /// It needs no login.
    Open,
    Login {
        check: TokenCheck,
        summary: String,
    },
    /// Its application could not be changed. A rule that checks for that stays, and none is added.
    Earlier {
        check: TokenCheck,
        cause: String,
    },
    /// It cannot be published, for this cause.
    Missing(String),
}

impl Guard {
    /// Gives `hostname` the login that it needs, if it can. `added` are the policies that its tenants name.
    pub fn ensure(
        hostname: &Hostname,
        added: &BTreeSet<&str>,
        access: Option<&Access>,
        logins: &mut Logins,
    ) -> (Self, Option<Failure>) {
        // Its rule would also take each name below it that needs a login, and has no rule yet.
        if hostname.is_wildcard() {
            return (
                Self::Missing("a tunnel takes no wildcard. List each hostname in a route.".into()),
                None,
            );
        }
        let (login, Label(team_name)) = match (Login::of(hostname, added, access), access) {
            (Ok(Some(login)), Some(access)) => (login, &access.team_name),
            (Err(cause), _) => return (Self::Missing(cause), None),
            (Ok(_), _) => return (Self::Open, None),
        };
        let check = |audience| TokenCheck::new(team_name, audience);
        match logins.ensure(hostname, &login) {
            Ok(audience) => (Self::Login { check: check(audience), summary: login.summary }, None),
            Err(NoLogin { failure, earlier }) => {
                let cause = format!("its login could not be written: {}.", failure.0);
                let guard = match earlier {
                    Some(audience) => Self::Earlier { check: check(audience), cause },
                    None => Self::Missing(cause),
                };
                (guard, Some(failure))
            }
        }
    }

    /// The rule and the status that `endpoint` is to have in `tunnel`, which has the `stored` rules.
    pub fn publish(
        &self,
        endpoint: &DnsEndpoint,
        tunnel: &Tunnel,
        origin: &Origin,
        stored: &Rules,
    ) -> (Option<Rule>, TunnelStatus) {
        let hostname = &endpoint.hostname;
        let published = |check: Option<&TokenCheck>, login: Option<&String>| {
            let (tunnel, service) = (tunnel.id.clone(), origin.service.0.clone());
            (
                Some(Rule::new(hostname, origin, check.cloned())),
                TunnelStatus::Published { tunnel, service, login: login.cloned() },
            )
        };
        let unpublished = |cause: &str| (None, TunnelStatus::Unpublished(cause.into()));
        match (self, &endpoint.status) {
            _ if stored.is_taken(hostname, origin) => unpublished(
                "the tunnel has a rule that leads it elsewhere. Have the Gateway's owner delete that.",
            ),
            (Self::Open, _) => published(None, None),
            (Self::Login { check, summary }, _) => published(Some(check), Some(summary)),
            (Self::Earlier { check, .. }, Some(TunnelStatus::Published { login, .. }))
                if stored.checks(hostname, check) =>
            {
                published(Some(check), login.as_ref())
            }
            (Self::Earlier { cause, .. } | Self::Missing(cause), _) => unpublished(cause),
        }
    }
}
