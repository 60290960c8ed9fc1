//! All that `plan` has to say: each Gateway beside what it was before, the checks, and the Ingresses.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use gateway_cert_planner::{
    Checked, Finding, Kind, ObjectName, Preview, ReportedLoss, Serving, Summary,
    ingress::IngressMove, reconcile::HostnameIndex,
};

use super::ingresses;
use crate::{
    input::{ClusterState, Input},
    terminal::{self, counted},
};

const CHECKED: [Kind; 5] =
    [Kind::CERTIFICATE, Kind::LISTENER_SET, Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::TLS_ROUTE];

pub struct Report<'a> {
    pub gateways: Vec<GatewayReport<'a>>,
    pub checks: Vec<Checked>,
    pub ingresses: Vec<IngressMove>,
}

pub struct GatewayReport<'a> {
    pub preview: Preview<'a>,
    pub losses: Vec<ReportedLoss>,
    pub generated: Vec<GeneratedChange>,
    /// What Services, and routes that name an issuer, would be told.
    pub requests: &'a [Finding],
    /// The findings that were there before the change. `None` if all were, since there is no change.
    standing: Option<HashSet<Key>>,
}

/// A route or a Certificate of the companion's, summed up as it was and as it would be.
pub struct GeneratedChange {
    pub kind: Kind,
    pub id: ObjectName,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The sentence of a refusal may change while the refusal stands.
type Key = (&'static str, String);

impl<'a> Report<'a> {
    pub fn of(input: &'a Input) -> Result<Self> {
        let previews = input.after.previews(&input.scope)?;
        let mut checks = checks(input, &previews);
        checks.extend(namespace_checks(input));
        checks.extend(stored_checks(input, &previews));
        let earlier = input.before.as_ref().map(|it| it.previews(&input.scope)).transpose()?;
        let mut earlier = earlier.iter().flatten();
        let report =
            |preview| GatewayReport::of(preview, input.before.as_ref().zip(earlier.next()), input);
        let gateways = previews.into_iter().map(report).collect::<Result<_>>()?;
        Ok(Self { gateways, checks, ingresses: ingresses::moves(input)? })
    }

    pub fn previews(&self) -> impl Iterator<Item = &Preview<'a>> {
        self.gateways.iter().map(|it| &it.preview)
    }

    /// Whether the change has something refused or rejected that was not before.
    pub fn has_new_refusal(&self) -> bool {
        let is_new = |it: &GatewayReport| {
            it.findings().any(|found| found.denies_a_request() && it.is_new(found))
        };
        self.gateways.iter().any(is_new) || self.checks.iter().any(|it| it.rejection.is_some())
    }
}

impl<'a> GatewayReport<'a> {
    fn of(
        preview: Preview<'a>,
        before: Option<(&ClusterState, &Preview)>,
        input: &'a Input,
    ) -> Result<Self> {
        let (id, objects) = (&preview.id, &input.after.objects);
        let (served, standing) = match before {
            Some((state, earlier)) => {
                let standing = earlier.findings.iter().chain(state.requests(id)).map(key).collect();
                (Serving::stored(earlier, false, &state.objects), Some(standing))
            }
            None => (Serving::stored(&preview, true, objects), (!input.is_live).then(HashSet::new)),
        };
        // A manifest is attached at each write, which is no change to what is stored.
        let is_stored = |(kind, id): &(Kind, ObjectName)| input.written.find(*kind, id).is_none();
        let written = input.after.generated.get(id).into_iter().flat_map(|work| {
            work.before.iter().chain(work.attached.iter().filter(|(route, _)| is_stored(route)))
        });
        let generated = written.filter_map(|((kind, id), before)| {
            let after = objects.find(*kind, id);
            let is_same =
                before.as_ref().map(|it| it.get("spec")) == after.map(|it| it.get("spec"));
            let [before, after] =
                [before.as_ref(), after].map(|it| Some(Summary(*kind, it?).to_string()));
            (!is_same).then(|| GeneratedChange { kind: *kind, id: id.clone(), before, after })
        });
        let confirmed =
            preview.awaits_confirmation().then(|| input.after.once_confirmed(id)).transpose()?;
        Ok(Self {
            losses: served
                .lost_in(&Serving::planned(confirmed.as_ref().unwrap_or(&preview), objects)),
            generated: generated.collect(),
            requests: input.after.requests(id),
            standing,
            preview,
        })
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.preview.findings.iter().chain(self.requests)
    }

    pub fn is_new(&self, finding: &Finding) -> bool {
        self.standing.as_ref().is_some_and(|all| !all.contains(&key(finding)))
    }

    /// Whether the change is not what causes `finding`.
    pub fn is_standing(&self, finding: &Finding) -> bool {
        self.standing.is_some() && !self.is_new(finding)
    }
}

fn key(finding: &Finding) -> Key {
    let subject =
        finding.certificate().map(|id| format!("{} {:?}", id.as_str(), finding.hostname()));
    (finding.reason(), subject.unwrap_or_else(|| finding.to_string()))
}

/// A route may need a listener that only this plan brings, so each is checked as if that were stored.
fn checks(input: &Input, previews: &[Preview]) -> Vec<Checked> {
    if input.written.is_export() {
        return Vec::new();
    }
    let (cluster, mut absent) = (input.after.admitted(previews), BTreeSet::new());
    // The routes are attached already.
    let (index, settings) = (cluster.index(), input.after.settings.clone().checking_only());
    let written =
        CHECKED.into_iter().flat_map(|kind| input.written.ids(kind).map(move |id| (kind, id)));
    let check = |(kind, id)| {
        let old = input.before.as_ref().and_then(|it| it.objects.find(kind, id));
        let checked = Checked::of(
            (kind, cluster.find(kind, id)?, old),
            previews,
            &settings,
            (&cluster, &index),
        )?;
        if input.is_live { Some(checked) } else { checked.without_absences(&mut absent) }
    };
    let checks = written.filter_map(check).collect();
    if !absent.is_empty() {
        let names: Vec<_> = absent.iter().map(ObjectName::as_str).collect();
        let parents = counted(names.len(), "parent that is", "parents that are");
        terminal::note(format!(
            "routes name {parents} not among the manifests, and are not checked there: {}",
            names.join(", ")
        ));
    }
    checks
}

/// A Namespace is judged by the Gateways as they are stored, before any has followed its labels.
fn namespace_checks(input: &Input) -> impl Iterator<Item = Checked> {
    input.written.ids(Kind::NAMESPACE).filter_map(|id| {
        let before = input.before.as_ref()?;
        let [written, old] =
            [&input.written, &before.objects].map(|it| it.find(Kind::NAMESPACE, id));
        let checked = Checked::of(
            (Kind::NAMESPACE, written?, old),
            &[],
            &before.settings,
            (&before.objects, &HostnameIndex::default()),
        )?;
        // A loss that is confirmed has its line under the Gateway.
        checked.rejection.is_some().then_some(checked)
    })
}

/// For the objects of a cluster or of an export, which no write brings to the checks.
fn stored_checks(input: &Input, previews: &[Preview]) -> Vec<Checked> {
    let (ClusterState { objects, settings, .. }, is_export) =
        (&input.after, input.written.is_export());
    let previews = previews.iter().filter(|_| input.is_live || is_export);
    let all = previews.flat_map(|it| Checked::stored(it, settings, &objects.around(&it.id)));
    all.filter(|it| is_export || input.written.find(it.kind, &it.id).is_none()).collect()
}
