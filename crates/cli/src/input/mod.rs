//! What the commands look at: manifests, a live cluster, or the first laid over the second.

mod files;
mod flags;
mod gaps;
mod live;
mod notes;
mod objects;
mod secrets;
pub mod settings;
mod state;

use std::{collections::BTreeSet, time::SystemTime};

use anyhow::{Result, bail, ensure};
use gateway_cert_manifests::{Reading, STDIN, has_kustomization, id, is, kustomization_of};
use gateway_cert_planner::{
    Kind, ObjectName, Preview,
    explain::{Admission, Explainer, Gap, Sources},
};
use serde_json::Value;

use crate::{
    features::{FeatureFlags, Features},
    terminal,
};
pub use flags::Source;
pub use live::Live;
pub use objects::{Objects, set};
pub use secrets::read_secrets;
pub use state::ClusterState;

pub struct Input {
    /// Once the manifests are applied.
    pub after: ClusterState,
    /// The cluster or `--base`, if there is one and the manifests or the settings may change it.
    pub before: Option<ClusterState>,
    /// The manifests alone.
    pub written: Objects,
    pub admission: Admission,
    pub features: Features,
    /// Those of the manifests, or else of the cluster. Only a plan reads them.
    pub ingresses: Vec<Value>,
    /// Whether every object of the cluster is known.
    pub is_live: bool,
    /// The Gateways whose namespace was assumed, where a kustomization may set another.
    pub unplaced: BTreeSet<String>,
    /// What the manifests are known to leave out. Empty with a cluster, which has all of that.
    gaps: Vec<Gap>,
    /// The Gateways that the question is about.
    pub scope: BTreeSet<ObjectName>,
}

/// As much as the person may see.
pub enum View {
    Whole(Box<Input>),
    /// The Certificates and routes of one namespace.
    Tenant(Objects),
}

/// What the input is read for.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    Plan { assumes_issued: bool },
    Hostnames,
}

impl View {
    /// A tenant is shown `namespace`, or else that of `-n` or of the context.
    pub async fn read(
        source: &Source,
        live: Option<&Live>,
        namespace: Option<&str>,
    ) -> Result<Self> {
        if let Some(live) = live.filter(|_| !source.has_manifests())
            && !live.may_list_everywhere().await?
        {
            let namespace = namespace.or(source.namespace.as_deref()).unwrap_or(live.namespace());
            let objects = live.list_within(namespace).await?;
            terminal::note(format!(
                "you may not list Gateways and Certificates in all namespaces, so this goes by the condition \
                 Served in {namespace}. It cannot see listeners, or the claims and routes of other namespaces"
            ));
            return Ok(Self::Tenant(objects));
        }
        Ok(Self::Whole(Input::from(source, live, Question::Hostnames).await?.into()))
    }
}

impl Input {
    /// Reads what a plan depends on.
    pub async fn read(source: &Source, assumes_issued: bool) -> Result<Self> {
        let live = Live::connect_if_asked(source).await?;
        Self::from(source, live.as_ref(), Question::Plan { assumes_issued }).await
    }

    async fn from(source: &Source, live: Option<&Live>, question: Question) -> Result<Self> {
        // Only the checks and the companion's routes, which are for manifests, need the Services.
        let services = source.has_manifests().then_some(Kind::SERVICE);
        let kinds: Vec<_> = Kind::plan_inputs().chain(services).collect();
        let (reading, base) = read_manifests(source, &kinds, live, question)?;
        let (manifests, base, unplaced) =
            (objects(&reading), objects(&base), unplaced(&reading, source));
        let gaps = if live.is_some() { Vec::new() } else { gaps::of(&reading, source, &unplaced) };
        let policy = settings::find(source, &manifests, live, &base).await?;
        let features = find_features(source, manifests.iter().chain(&base), live).await;
        let settings_before = if policy.is_proposed {
            settings::find_stored(source, live, &base).await
        } else {
            None
        };
        let settings_before = settings_before.unwrap_or_else(|| policy.settings.clone());
        let ingresses =
            manifests.iter().filter(|object| files::is_ingress(object)).cloned().collect();
        let (written, base) = (Objects::of(&kinds, manifests), Objects::of(&kinds, base));

        // A Service's request for a Certificate shows in `list` and `explain`.
        let has_requests =
            services.is_none() && features.certificates && features.services.is_some();
        let also =
            [(Kind::SERVICE, has_requests), (Kind::DNS_ENDPOINT, question == Question::Hostnames)];
        let also = also.into_iter().filter_map(|(kind, is_listed)| is_listed.then_some(kind));
        let stored = match live {
            Some(live) => Some(live.list(&also.chain(kinds).collect::<Vec<_>>()).await?),
            None if source.base.is_empty() => None,
            None => {
                Some(deployed(ClusterState::new(base.clone(), settings_before.clone()), &features)?)
            }
        };
        let ingresses = match live {
            Some(live) if question != Question::Hostnames && !source.has_manifests() => {
                live.ingresses(source.namespace.as_deref()).await
            }
            _ => ingresses,
        };
        let is_changed = source.has_manifests() || policy.is_proposed;
        let mut before = stored
            .as_ref()
            .filter(|_| is_changed)
            .map(|it| ClusterState::new(it.clone(), settings_before));
        let is_ahead = source.has_manifests() && (stored.is_some() || !written.is_export());
        let mut scope = BTreeSet::new();
        let mut after =
            ClusterState::new(stored.unwrap_or_else(|| written.clone()), policy.settings);
        if before.is_some() {
            scope.extend(
                [&written, &base]
                    .into_iter()
                    .flat_map(|it| after.objects.concerned_by(it, &features)),
            );
            after.objects.prune(&base, &written);
            after.replaced = after.objects.apply(written.clone());
        }
        if !source.has_manifests() {
            scope = after.objects.gateways(source.namespace.as_deref());
        } else if live.is_none() || policy.is_proposed {
            scope.extend(after.objects.gateways(None));
        }

        for state in before.iter_mut().chain([&mut after]) {
            if question == (Question::Plan { assumes_issued: true }) {
                state.objects.issue();
            }
            if is_ahead {
                state.run_companion(&features, &scope)?;
            }
        }
        let admission = if is_ahead { Admission::Ahead } else { policy.admission };
        Ok(Self {
            after,
            before,
            written,
            admission,
            features,
            ingresses,
            is_live: live.is_some(),
            unplaced,
            gaps,
            scope,
        })
    }

    /// For `previews` of the state after the change.
    pub fn explainer<'a>(&'a self, previews: &'a [Preview<'a>]) -> Result<Explainer<'a>> {
        let Self { after: ClusterState { settings, objects, .. }, admission, features, .. } = self;
        let sources = Sources { previews, settings, admission, features, now: SystemTime::now() };
        Ok(Explainer::new(&sources, objects)?.with_gaps(&self.gaps))
    }

    /// One for each Gateway that exists or that a Certificate names, whatever is in question.
    pub fn all_previews(&self) -> Result<Vec<Preview<'_>>> {
        self.after.previews(&self.after.objects.gateways(None))
    }
}

/// Those of the change, and those of `--base`.
fn read_manifests(
    source: &Source,
    kinds: &[Kind],
    live: Option<&Live>,
    question: Question,
) -> Result<(Reading, Reading)> {
    let piped = source
        .files
        .iter()
        .chain(&source.base)
        .chain(&source.settings)
        .filter(|path| *path == STDIN);
    ensure!(piped.count() < 2, "standard input can be read only once. Give the other as a file");
    ensure!(
        source.has_manifests() || source.base.is_empty(),
        "--base needs the manifests after the change. Give them with -f or -k"
    );
    let namespace = source.namespace.as_deref().or(live.map(Live::namespace)).unwrap_or("default");
    let reading = files::read(source, (&source.files, &source.kustomize), kinds, namespace)?;
    let (rendered, plain): (Vec<_>, Vec<_>) = source
        .base
        .iter()
        .cloned()
        .partition(|it| !source.kustomize.is_empty() && has_kustomization(it));
    let base = files::read(source, (&plain, &rendered), kinds, namespace)?;

    // As when the command before it in a pipe has failed.
    let is_empty = |it: &Reading| {
        it.objects.is_empty() && it.ignored.is_empty() && it.gaps.is_empty() && !it.has_applications
    };
    ensure!(
        !source.has_manifests() || !is_empty(&reading),
        "the manifests are empty. Check the path, or the command that writes them"
    );
    // A chart may bring the Gateway, which leaves a hostname unknown. A plan of nothing would pass in CI.
    let may_lack_gateway =
        question == Question::Hostnames && reading.gaps.iter().any(|it| it.is_open);
    if live.is_none()
        && !may_lack_gateway
        && Objects::of(kinds, [objects(&reading), objects(&base)].concat())
            .gateways(None)
            .is_empty()
    {
        reading.templates.iter().for_each(terminal::note);
        notes::print_unrendered(&reading, source.verbose);
        notes::print_ignored(&reading);
        bail!(
            "the manifests hold no Gateway, and no Certificate that names one. \
             Add them with -f, or take them from the cluster with --live"
        );
    }
    notes::print(&reading, source);
    Ok((reading, base))
}

fn objects(reading: &Reading) -> Vec<Value> {
    reading.objects.iter().map(|it| it.object.clone()).collect()
}

fn unplaced(reading: &Reading, source: &Source) -> BTreeSet<String> {
    let assumed =
        reading.objects.iter().filter(|it| it.has_assumed_namespace && source.namespace.is_none());
    let gateways = assumed.filter(|it| is(&it.object, Kind::GATEWAY.group, Kind::GATEWAY.name));
    gateways.filter(|it| kustomization_of(&it.file).is_some()).map(|it| id(&it.object)).collect()
}

/// The flags if any is given, or else those of the companion's Deployment.
async fn find_features(
    source: &Source,
    mut manifests: impl Iterator<Item = &Value>,
    live: Option<&Live>,
) -> Features {
    let given = source.features.features();
    if given.certificates || given.services.is_some() {
        return given;
    }
    let found = match (manifests.find_map(FeatureFlags::of_deployment), live) {
        (None, Some(live)) => {
            live.companion(source).await.as_ref().and_then(FeatureFlags::of_deployment)
        }
        (found, _) => found,
    };
    found.map(|it| it.features()).unwrap_or_default()
}

/// The cluster that the objects of `base` have made, long ago.
fn deployed(mut base: ClusterState, features: &Features) -> Result<Objects> {
    let gateways = base.objects.gateways(None);
    base.objects.issue();
    base.run_companion(features, &gateways)?;
    let mut objects = base.admitted(&base.previews(&gateways)?);
    objects.backdate();
    Ok(objects)
}
