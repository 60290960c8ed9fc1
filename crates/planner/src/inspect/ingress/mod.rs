//! Says for each TLS hostname of an Ingress whether it can move to a Gateway, and what is in the way.
//!
//! No rule is repeated here. The caller adds the routes that the teams would write to a copy of the
//! cluster, and this reads what the policy, the companion and the checks make of them.

mod guards;
mod proposal;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::Deserialize;
use serde_json::Value;

use super::{checked::Checked, explain::Row};
use crate::{
    diagnostic::{Finding, Reason},
    k8s::{Certificate, Cluster, Hostname, Ingress, Kind, LookupError, ObjectName},
    reconcile::{Edit, Features},
};
use proposal::Proposal;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveState {
    /// A route of its namespace has the hostname on the Gateway already, with TLS.
    Routed,
    /// A route would have it so.
    Ready,
    /// Something is in the way.
    Blocked,
}

/// One hostname of an Ingress, on one Gateway.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct IngressMove {
    pub ingress: ObjectName,
    pub hostname: Hostname,
    pub gateway: ObjectName,
    pub state: MoveState,
    /// The annotations that keep clients out, and that a route does not have.
    pub guards: Vec<String>,
    /// What to do, or what is in the way. They quote users' text, which whoever shows them must escape.
    sentences: Vec<String>,
}

/// What comes of [`Migration::edits`] on one Gateway.
pub struct Trial<'a> {
    /// As `list` has them.
    pub rows: &'a [Row],
    /// What the companion tells the routes.
    pub requests: &'a [Finding],
    /// What admission says to a route.
    pub check: &'a dyn Fn(&ObjectName) -> Option<Checked>,
}

/// The TLS hostnames of some Ingresses.
pub struct Migration {
    proposals: Vec<Proposal>,
    /// Those that exist before any edit.
    certificates: BTreeSet<ObjectName>,
    writes_certificates: bool,
}

/// The rows of one Gateway, by namespace and hostname.
struct Rows<'a>(BTreeMap<(&'a str, &'a str), Vec<&'a Row>>);

impl Migration {
    /// # Errors
    /// If `cluster` cannot list the Certificates.
    pub fn new(
        ingresses: &[Value],
        features: &Features,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let certificates = Certificate::all(cluster)?;
        let by_secret = certificates.iter().filter_map(|it| Some((it.secret()?, it))).collect();
        let mut proposals = Vec::new();
        for ingress in ingresses.iter().filter_map(|json| Ingress::deserialize(json).ok()) {
            let hosts =
                ingress.tls_hosts().into_iter().filter(|_| !ingress.metadata.is_terminating());
            proposals.extend(hosts.map(|host| Proposal::new(&ingress, host, &by_secret)));
        }
        Ok(Self {
            proposals,
            certificates: certificates.iter().map(|it| it.id.clone()).collect(),
            writes_certificates: features.certificates,
        })
    }

    /// Whether no Ingress has a hostname with TLS.
    pub fn is_empty(&self) -> bool {
        self.proposals.is_empty()
    }

    /// What the teams would write to move to `gateway`. `today` are the rows of the cluster as it is.
    pub fn edits(&self, gateway: &ObjectName, today: &[Row]) -> Vec<Edit> {
        let today = Rows::on(gateway, today);
        let unrouted = self.proposals.iter().filter(|it| today.routed(it).is_none());
        unrouted.flat_map(|proposal| proposal.edits(gateway)).collect()
    }

    /// One for each hostname.
    pub fn moves(&self, gateway: &ObjectName, today: &[Row], trial: &Trial) -> Vec<IngressMove> {
        let [today, tried] = [today, trial.rows].map(|rows| Rows::on(gateway, rows));
        let mut told = BTreeMap::<_, Vec<_>>::new();
        for finding in trial.requests {
            if let Finding::Request { kind: Kind::HTTP_ROUTE, id, .. } = finding {
                told.entry(id).or_default().push(finding.sentence());
            }
        }
        let of = |proposal: &Proposal| {
            let (mut state, mut sentences) = match today.routed(proposal) {
                Some(_) => (MoveState::Routed, Vec::new()),
                None => match tried.serving(proposal, trial) {
                    Ok(row) => {
                        let warnings = told.get(&proposal.route).into_iter().flatten().cloned();
                        (
                            MoveState::Ready,
                            self.steps(proposal, row).into_iter().chain(warnings).collect(),
                        )
                    }
                    Err(obstacle) => (MoveState::Blocked, vec![obstacle]),
                },
            };
            if !proposal.guards.is_empty() {
                if state == MoveState::Ready {
                    (state, sentences) = (MoveState::Blocked, Vec::new());
                }
                sentences.push(format!(
                    "A route lacks the guards in {}. Rebuild those on the Gateway first.",
                    proposal.guards.join(", ")
                ));
            }
            IngressMove {
                ingress: proposal.ingress.clone(),
                hostname: proposal.hostname.clone(),
                gateway: gateway.clone(),
                guards: proposal.guards.clone(),
                state,
                sentences,
            }
        };
        self.proposals.iter().map(of).collect()
    }

    /// What the team does, and which certificate its clients then get from the listener of `row`.
    fn steps(&self, proposal: &Proposal, row: &Row) -> Vec<String> {
        let secret = row.secret.as_ref().map(ObjectName::as_str).unwrap_or_default();
        let outcome = match &row.certificate {
            Some(id) if row.secret == proposal.secret => {
                format!("It keeps Certificate {}.", id.name())
            }
            None if row.secret == proposal.secret => format!("It keeps Secret {secret}."),
            Some(id) if !self.certificates.contains(id) => {
                format!("It gets the new Certificate {}.", id.name())
            }
            _ => {
                return vec![format!(
                    "A listener has a certificate for it already, in Secret {secret}."
                )];
            }
        };
        let flag = (proposal.names_issuer() && !self.writes_certificates)
            .then(|| "The companion must run with --certificates-for-routes.".into());
        proposal.step(&row.gateway).into_iter().chain([outcome]).chain(flag).collect()
    }
}

impl<'a> Rows<'a> {
    fn on(gateway: &ObjectName, rows: &'a [Row]) -> Self {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.gateway == *gateway) {
            let hostname = row.hostname.as_deref().unwrap_or_default();
            index.entry((row.namespace.as_str(), hostname)).or_default().push(row);
        }
        Self(index)
    }

    fn of(&self, proposal: &Proposal) -> Vec<&'a Row> {
        self.0
            .get(&(proposal.ingress.namespace(), proposal.hostname.as_str()))
            .cloned()
            .unwrap_or_default()
    }

    fn routed(&self, proposal: &Proposal) -> Option<&'a Row> {
        self.of(proposal).into_iter().find(|row| row.has_working_tls() && row.routes > Some(0))
    }

    /// The row of the listener that the proposed route is served by, or else what is in the way.
    fn serving(&self, proposal: &Proposal, trial: &Trial) -> Result<&'a Row, String> {
        // Whether the route is on the HTTP listener too is for its author to say.
        let rejection = (trial.check)(&proposal.route).and_then(|checked| checked.rejection);
        if let Some(rejection) = rejection.filter(|it| it.reason_code() != Reason::PlainText) {
            return Err(rejection.to_string());
        }
        let rows = self.of(proposal);
        let unexplained = |row: &&&Row| row.state != Reason::NoMatchingListener.as_str();
        let fault = |row: &&Row| Some(format!("{}: {}", row.state, row.message.as_ref()?));
        rows.iter().copied().find(|row| row.has_working_tls()).ok_or_else(|| {
            let faults = rows.iter().filter(|row| row.listener.is_none() || row.secret.is_some());
            faults.filter(unexplained).find_map(fault).unwrap_or_else(|| {
                "No HTTPS listener takes its route, and the Ingress names no issuer or Secret that would bring one. Give the route an issuer.".into()
            })
        })
    }
}

impl IngressMove {
    /// Of the moves of each hostname, those in the best state: a Gateway that would not take a hostname is
    /// of interest only if none would.
    pub fn best(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by_cached_key(|it| (it.ingress.clone(), it.hostname.clone(), it.state));
        all.dedup_by(|later, best| {
            (&later.ingress, &later.hostname) == (&best.ingress, &best.hostname)
                && later.state > best.state
        });
        all
    }
}

impl fmt::Display for IngressMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.state {
            MoveState::Routed => "has a route on",
            MoveState::Ready => "can move to",
            MoveState::Blocked => "cannot move to",
        };
        let (ingress, hostname) = (self.ingress.as_str(), self.hostname.as_str());
        write!(f, "Ingress {ingress}: {hostname} {verb} Gateway {}.", self.gateway.as_str())?;
        self.sentences.iter().try_for_each(|sentence| write!(f, " {sentence}"))
    }
}
