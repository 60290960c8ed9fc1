//! The DNSEndpoints to write and delete for one Gateway.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{
    hostnames::{Entitlement, Entitlements, Survey},
    notice::{Asker, NOT_PUBLISHED, Notice, PUBLISHED},
};
use crate::{
    config::Settings,
    diagnostic::Finding,
    k8s::{
        Cluster, DnsEndpoint, DnsRecord, EXTERNAL_DNS_PREFIXES, Gateway, Hostname, Kind,
        LookupError, ObjectName, Scope, TunnelRequest, annotation, usable_address,
    },
    plan::{Forecast, Plan, Release, Routes, Traffic, naming, ownership_of},
    reconcile::{
        edit::{Edit, ObjectRef},
        event::Event,
        grace::GracePeriods,
        history::{EventHistory, TopicState},
        plan::{Outcome, ReconcilePlan},
        policy::Policy,
        services::Routing,
        status::Observed,
    },
};

/// Where the records of a Gateway's hostnames lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DnsTarget {
    /// To its own addresses.
    Addresses,
    /// To its tunnel. The edge writes those records, so none is written here.
    Tunnel,
}

/// What the earlier parts of a pass have found.
pub(in crate::reconcile) struct DnsInput<'a> {
    pub target: DnsTarget,
    pub reconcile: &'a ReconcilePlan,
    pub routing: Option<&'a Routing>,
    pub observed: &'a Observed,
    pub stored: Option<&'a Gateway>,
    pub policy: &'a Policy,
    pub cluster: &'a dyn Cluster,
}

/// What to write for the hostnames of one Gateway.
pub struct DnsPlan {
    /// In any order.
    pub edits: Vec<Edit>,
    /// Those of the steps before, and those of the DNSEndpoints.
    pub(in crate::reconcile) grace: GracePeriods,
    gateway: ObjectName,
    scope: Scope,
    /// With no notice, the hostname waits for its edit or for the edge.
    notices: Vec<(Hostname, Asker, Option<Notice>)>,
    unfinished: BTreeSet<String>,
}

impl DnsInput<'_> {
    /// # Errors
    /// If the cluster cannot list something. No record is deleted on a part of the truth.
    pub fn plan(&self, grace: GracePeriods) -> Result<DnsPlan, LookupError> {
        let (gateway, scope) = (self.reconcile.id.clone(), self.cluster.scope().clone());
        let (edits, notices, unfinished) = Default::default();
        let mut dns = DnsPlan { edits, grace, gateway, scope, notices, unfinished };
        let (Some(plan), Ok(settings), false) =
            (&self.reconcile.plan, &self.policy.settings, self.policy.monitors)
        else {
            return Ok(dns);
        };
        let own =
            DnsEndpoint::list(self.cluster)?.into_iter().filter(|it| it.gateway == dns.gateway);
        let endpoints: BTreeMap<_, _> = own.map(|it| (it.hostname.clone(), it)).collect();
        let wanted = match self.stored {
            Some(gateway) => self
                .write_all(&mut dns, gateway, (plan, settings), &endpoints)
                .map_err(|it| LookupError::Failed(it.sentence()))?,
            None => BTreeSet::new(),
        };
        for spare in endpoints.values().filter(|it| !wanted.contains(&it.hostname)) {
            dns.unfinished.insert(spare.holder.clone());
            if !dns.grace.keeps_object(Kind::DNS_ENDPOINT, spare.id.clone()) {
                dns.edits.push(
                    Edit::deletion(Kind::DNS_ENDPOINT, &spare.metadata)
                        .for_namespace(&spare.holder),
                );
            }
        }
        Ok(dns)
    }

    /// Adds the writes to `dns`, and gives the hostnames that are to have a DNSEndpoint.
    fn write_all(
        &self,
        dns: &mut DnsPlan,
        gateway: &Gateway,
        (plan, settings): (&Plan, &Settings),
        endpoints: &BTreeMap<Hostname, DnsEndpoint>,
    ) -> Result<BTreeSet<Hostname>, Finding> {
        let Self { reconcile, observed, cluster, .. } = *self;
        let forecast = &Forecast::load(gateway, settings, Release::NOTHING, &[], cluster)?;
        let (labels, planned) = (forecast.labels(cluster)?, forecast.table_with_stored());
        let routes = Routes::new(
            &gateway.id,
            forecast.inputs.routes().into_iter().flat_map(|(all, _)| all),
            &labels,
        );
        let sets = reconcile.sets.iter().chain(&plan.by_hand);
        let reports =
            reconcile.claims(observed, Outcome { stored: self.stored, ..Outcome::default() });
        let services = self.routing.iter().flat_map(|routing| &routing.exposed);
        let mut asking = BTreeMap::<_, Vec<_>>::new();
        for certificate in forecast
            .inputs
            .certificates
            .iter()
            .filter(|it| it.annotations.ours(annotation::ACCESS).is_some())
        {
            asking.entry(certificate.id.namespace()).or_default().push(certificate);
        }
        let survey = Survey {
            asking,
            forecast,
            planned: Traffic::new(&planned, &routes),
            table: &ownership_of(&gateway.id, &gateway.listeners, sets, &plan.accepted),
            claims: reports.iter().filter_map(|it| Some((&it.accepted?.hostname, it))).collect(),
            services: services.map(|(service, hostname)| (hostname, service)).collect(),
            observed,
            endpoints,
        };
        let Entitlements { granted, denied } = survey.entitlements();
        forecast.inputs.check_lookups()?;

        let addresses = (self.target == DnsTarget::Addresses).then(|| self.addresses(gateway));
        for (hostname, entitlement) in &granted {
            dns.write(hostname, entitlement, endpoints.get(hostname), addresses.as_deref());
        }
        for (hostname, asker) in denied {
            dns.unfinished.insert(asker.object.1.namespace().into());
            dns.notices.push((hostname, asker, Some(Notice::NotEntitled)));
        }
        Ok(granted.into_keys().collect())
    }

    /// external-dns's own annotation goes before the status, as for a Gateway behind NAT.
    fn addresses(&self, gateway: &Gateway) -> Vec<String> {
        let stated = EXTERNAL_DNS_PREFIXES
            .iter()
            .find_map(|prefix| gateway.annotations.get(&format!("{prefix}target")));
        match stated {
            Some(list) => annotation::entries(list).filter_map(usable_address).collect(),
            None => self.observed.addresses(&gateway.id),
        }
    }
}

impl DnsPlan {
    /// `addresses` are `None` behind a tunnel.
    fn write(
        &mut self,
        hostname: &Hostname,
        entitlement: &Entitlement,
        stored: Option<&DnsEndpoint>,
        addresses: Option<&[String]>,
    ) {
        let holder = entitlement.holder;
        let (request, records, obstacle) = match addresses {
            None => (Some(self.request(entitlement, stored)), None, None),
            Some(_) if !entitlement.access.is_empty() => {
                (None, Some(Vec::new()), Some(Notice::NoLogin))
            }
            Some([]) => (None, Some(self.lingering_records(stored)), Some(Notice::NoAddress)),
            Some(addresses) => (None, Some(DnsRecord::to_addresses(hostname, addresses)), None),
        };
        let has_records =
            records.as_ref().is_none_or(|wanted| stored.is_some_and(|it| it.records == *wanted));
        let spec = records.map_or_else(|| json!({}), |records| json!({ "endpoints": records }));
        let metadata = DnsEndpoint::metadata_for(&self.gateway, hostname, holder, request.as_ref());
        let new_id = || {
            ObjectName::new(
                self.gateway.namespace(),
                &naming::dns_endpoint_name(hostname, &self.gateway),
            )
        };
        let id = stored.map_or_else(new_id, |it| it.id.clone());
        let edit = Edit::new(
            Kind::DNS_ENDPOINT,
            id,
            stored.map(|it| &it.metadata),
            json!({ "metadata": metadata, "spec": spec }),
        );

        let done = stored.filter(|it| has_records && edit.is_done_in_metadata(&it.metadata));
        // No change below a wildcard brings a pass over the namespace that has the wildcard.
        if done.is_none() || hostname.is_wildcard() {
            self.unfinished.insert(holder.into());
        }
        let notice = obstacle.or_else(|| Notice::of_stored(done?));
        self.notices.push((hostname.clone(), entitlement.asker.clone(), notice));
        self.edits.extend(done.is_none().then(|| edit.for_namespace(holder)));
    }

    /// A route that is recreated, or a certificate that is being renewed, must cost neither the rule nor the
    /// login. So a hostname stays served while its holder has it, and a login goes only a grace period after
    /// a route is back without it.
    fn request(
        &mut self,
        entitlement: &Entitlement,
        stored: Option<&DnsEndpoint>,
    ) -> TunnelRequest {
        let mut request =
            TunnelRequest { served: entitlement.is_served, access: entitlement.access.clone() };
        let Some((stored, before)) = stored.and_then(|it| Some((it, it.request.as_ref()?))) else {
            return request;
        };
        request.served |= before.served && stored.holder == entitlement.holder;
        for dropped in before.access.difference(&entitlement.access) {
            self.unfinished.insert(entitlement.holder.into());
            if !entitlement.is_routed || self.grace.keeps_part(&stored.id, dropped) {
                request.access.insert(dropped.clone());
            }
        }
        request
    }

    /// A Gateway that is recreated has no address for a while.
    fn lingering_records(&mut self, stored: Option<&DnsEndpoint>) -> Vec<DnsRecord> {
        let Some(stored) = stored.filter(|it| !it.records.is_empty()) else { return Vec::new() };
        self.unfinished.insert(stored.holder.clone());
        if self.grace.keeps_part(&stored.id, "") { stored.records.clone() } else { Vec::new() }
    }

    /// Whether the Events with this `reason` are about records.
    pub fn has_reason(reason: &str) -> bool {
        [PUBLISHED, NOT_PUBLISHED].contains(&reason)
    }

    /// The namespaces with something still to be written, or to be looked at again.
    pub(in crate::reconcile) fn unfinished(&self) -> impl Iterator<Item = &str> {
        self.unfinished.iter().map(String::as_str)
    }

    /// What `history` lacks, now that some edits have `failed`, each with the `uid` to send it to.
    pub fn new_events(
        &self,
        failed: &[(Edit, String)],
        history: &mut EventHistory<ObjectRef>,
    ) -> Vec<(Event<ObjectRef>, String)> {
        let failed = failed.iter().filter(|(edit, _)| edit.kind == Kind::DNS_ENDPOINT);
        let failed: BTreeMap<_, _> = failed.map(|(edit, cause)| (edit.id.name(), cause)).collect();
        let (mut events, mut uids) = (Vec::new(), BTreeMap::new());
        for (hostname, Asker { object, uid }, notice) in &self.notices {
            let cause = failed.get(naming::dns_endpoint_name(hostname, &self.gateway).as_str());
            let failure = cause.map(|cause| {
                Notice::Failed(format!("its DNSEndpoint could not be written: {cause}"))
            });
            let notice = failure.as_ref().or(notice.as_ref());
            events.extend(notice.map(|it| it.event(object.clone(), hostname, &self.gateway)));
            uids.insert(object, uid);
        }
        history.update(
            &self.scope,
            &events,
            |to| Option::clone(uids.get(to)?),
            |_, _, _| TopicState::Over,
        )
    }
}
