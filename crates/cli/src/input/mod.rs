//! What `plan` and `explain` look at: manifests, a live cluster, or the first laid over the second.

mod files;
mod flags;
mod live;
mod objects;
pub mod settings;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use gateway_cert_planner::{Kind, ObjectName, Preview, Settings, Write, explain::Admission};

pub use flags::Source;
use live::Live;
pub use objects::{Objects, set};

pub struct Input {
    /// As they would be once the manifests are applied.
    pub objects: Objects,
    pub settings: Settings,
    pub admission: Admission,
    replaced: objects::Replaced,
    /// The Gateways that the question is about, unless it is about all.
    scope: Option<BTreeSet<ObjectName>>,
}

impl Input {
    /// Reads what a plan depends on.
    pub async fn read(source: &Source) -> Result<Self> {
        let kinds: Vec<_> = Kind::plan_inputs().collect();
        let live = if source.is_live() { Some(Live::connect(source).await?) } else { None };
        let namespace = source.namespace.as_deref().or(live.as_ref().map(Live::namespace));
        let manifests = files::read(source, &kinds, namespace.unwrap_or("default"))?;
        let policy = settings::find(source, &manifests, live.as_ref()).await?;
        let written = Objects::of(&kinds, manifests);

        let Some(live) = live else {
            ensure!(
                !written.gateways(None).is_empty(),
                "the manifests hold no Gateway, and no Certificate that names one. \
                 Add them with -f, or take them from the cluster with --live"
            );
            let admission = if written.is_export() { policy.admission } else { Admission::Ahead };
            let (settings, replaced) = (policy.settings, objects::Replaced::new());
            return Ok(Self { objects: written, settings, admission, replaced, scope: None });
        };
        let mut objects = live.list(&kinds).await?;
        let mut scope = source.namespace.as_deref().map(|only| objects.gateways(Some(only)));
        let mut admission = policy.admission;
        if !source.files.is_empty() {
            scope = (!policy.is_proposed).then(|| objects.concerned_by(&written));
            admission = Admission::Ahead;
        }
        let replaced = objects.apply(written);
        Ok(Self { objects, settings: policy.settings, admission, replaced, scope })
    }

    /// One for each Gateway in question that exists or that a Certificate names.
    pub fn previews(&self) -> Result<Vec<Preview<'_>>> {
        self.preview(self.scope.clone().unwrap_or_else(|| self.objects.gateways(None)))
    }

    /// The same, whatever is in question.
    pub fn all_previews(&self) -> Result<Vec<Preview<'_>>> {
        self.preview(self.objects.gateways(None))
    }

    fn preview(&self, gateways: BTreeSet<ObjectName>) -> Result<Vec<Preview<'_>>> {
        let preview = |id: ObjectName| {
            let write = self.objects.gateway(&id).map(|manifest| Write {
                manifest,
                stored: self.replaced.get(&id).map_or(Some(manifest), Option::as_ref),
            });
            Preview::of(&id, write, &self.settings, &self.objects.around(&id))
        };
        Ok(gateways.into_iter().map(preview).collect::<Result<_, _>>()?)
    }
}
