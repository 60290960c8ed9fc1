//! A Service's HTTPRoute and ReferenceGrant: what they look like, and which stored ones are its own.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::request::{RouteRequest, has_finalizer};
use crate::{
    k8s::{
        ADOPTED_ANNOTATION, Cluster, Kind, ListenerId, LookupError, Metadata, NAME, OWNER_LABEL,
        ObjectName, Reference, ReferenceGrant, RouteSpec, SECTION_ANNOTATION, SERVICE_ANNOTATION,
        Stored, VIA_ANNOTATION,
    },
    plan::naming,
    reconcile::{edit::Edit, grace::GracePeriods},
};

/// The stored objects of one kind, around one Gateway.
pub(super) struct OwnedObjects<'a> {
    kind: Kind,
    gateway: &'a ObjectName,
    /// With our label, by their Service.
    ours: BTreeMap<ObjectName, Vec<Stored>>,
    /// With nobody's label.
    unlabelled: BTreeMap<ObjectName, Stored>,
    taken: BTreeSet<ObjectName>,
}

impl<'a> OwnedObjects<'a> {
    pub fn list(
        kind: Kind,
        gateway: &'a ObjectName,
        cluster: &dyn Cluster,
    ) -> Result<Self, LookupError> {
        let (mut ours, mut unlabelled) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        let mut all = kind.list::<Stored>(cluster, &["spec"])?;
        all.sort_by_cached_key(|object| object.metadata.seniority());
        let taken = all.iter().map(|object| object.metadata.id()).collect();
        for object in all.into_iter().filter(|object| !object.metadata.is_terminating()) {
            match object.metadata.written_for(SERVICE_ANNOTATION) {
                // Anyone can put our label on a grant of their own, which opens nothing elsewhere.
                Some(service)
                    if kind == Kind::GRANT && service.namespace() != object.metadata.namespace => {}
                Some(service) => ours.entry(service).or_default().push(object),
                None if object.metadata.label(OWNER_LABEL).is_none() => {
                    unlabelled.insert(object.metadata.id(), object);
                }
                None => {}
            }
        }
        Ok(Self { kind, gateway, ours, unlabelled, taken })
    }

    /// Takes the routes of `service`, the oldest first. That includes what httproute-controller left.
    pub fn take_routes(&mut self, service: &Metadata, is_exposed: bool) -> Vec<Stored> {
        let (id, home) = (service.id(), self.gateway.namespace());
        let is_left = |route: &Stored| {
            let spec: RouteSpec = route.typed_spec();
            let port = spec.backends().next().and_then(|backend| backend.port);
            (is_exposed || has_finalizer(service))
                && route.metadata.owner_references.is_none()
                && route.spec.get("rules") == Some(&rules(&id, port))
                && [spec.parent_refs().len(), spec.hostnames().count()] == [1; 2]
        };
        self.take(&id, ObjectName::new(home, &naming::route_name(&id, |_| false)), is_left)
    }

    /// The same for its grants. One that it does not own is taken only if it is just what we would write.
    pub fn take_grants(&mut self, service: &Metadata, wants_one: bool, skips: bool) -> Vec<Stored> {
        let id = service.id();
        let wanted = grant_spec(&id, self.gateway);
        let is_left = |grant: &Stored| match grant.metadata.owner_references.as_deref() {
            _ if skips || grant.spec.get("to") != wanted.get("to") => false,
            Some([owner]) => owner.kind == Kind::SERVICE.name && owner.name == id.name(),
            Some(_) => false,
            None => wants_one && grant.spec == wanted,
        };
        self.take(
            &id,
            ObjectName::new(id.namespace(), &naming::backend_grant_name(&id, |_| false)),
            is_left,
        )
    }

    fn take(
        &mut self,
        service: &ObjectName,
        left: ObjectName,
        is_left: impl Fn(&Stored) -> bool,
    ) -> Vec<Stored> {
        let left = self.unlabelled.extract_if(left.clone()..=left, |_, object| is_left(object));
        let mut found: Vec<_> = left.map(|(_, object)| object).collect();
        found.extend(self.ours.remove(service).into_iter().flatten());
        found.sort_by_cached_key(|object| object.metadata.seniority());
        found
    }

    /// Undoes a `take` for the objects that have our label, and gives the others.
    pub fn put_back(&mut self, service: &ObjectName, mut taken: Vec<Stored>) -> Vec<Stored> {
        let is_ours = |it: &mut Stored| it.metadata.written_for(SERVICE_ANNOTATION).is_some();
        self.ours.entry(service.clone()).or_default().extend(taken.extract_if(.., is_ours));
        taken
    }

    /// Those that were written through this Gateway for a Service that is none of ours now.
    pub fn orphans(
        &self,
        is_known: impl Fn(&ObjectName) -> bool,
    ) -> impl Iterator<Item = (&ObjectName, &Stored)> {
        let all = self.ours.iter().filter(move |(service, _)| !is_known(service));
        all.flat_map(|(service, objects)| objects.iter().map(move |object| (service, object)))
            .filter(|(_, it)| {
                it.metadata.written_for(VIA_ANNOTATION).as_ref() == Some(self.gateway)
            })
    }

    pub fn route(
        &mut self,
        service: &ObjectName,
        found: Option<&Stored>,
        request: &RouteRequest,
        parents: &[ListenerId],
        adopted: bool,
    ) -> Edit {
        let id =
            self.place(found, self.gateway.namespace(), |taken| naming::route_name(service, taken));
        let spec = json!({
            "parentRefs": parents.iter().map(ListenerId::parent_ref).collect::<Vec<_>>(),
            "hostnames": [request.hostname.as_str()],
            "rules": rules(service, Some(request.port)),
        });
        let metadata = self.marks(service, adopted, request.section.as_deref());
        let json = json!({ "metadata": metadata, "spec": spec });
        Edit::new(self.kind, id, found.map(|it| &it.metadata), json).on_behalf_of(service)
    }

    pub fn grant(
        &mut self,
        service: &Metadata,
        found: Option<&Stored>,
        grace: &GracePeriods,
    ) -> Edit {
        let owner = service.id();
        let id =
            self.place(found, owner.namespace(), |taken| naming::backend_grant_name(&owner, taken));
        let json = json!({ "metadata": self.marks(&owner, false, None), "spec": grant_spec(&owner, self.gateway) });
        Edit::new(self.kind, id, found.map(|it| &it.metadata), json)
            .owned_by_service(service, grace)
    }

    /// Makes `found` ours, and changes nothing else.
    pub fn label(&self, service: &ObjectName, found: &Stored) -> Edit {
        let json = json!({ "metadata": self.marks(service, predates_consent(found), None) });
        Edit::new(self.kind, found.metadata.id(), Some(&found.metadata), json).on_behalf_of(service)
    }

    /// Only what has our label is ever deleted, so an object without gets that first.
    pub fn discard(&self, service: &ObjectName, found: &Stored) -> Edit {
        match found.metadata.written_for(SERVICE_ANNOTATION) {
            Some(_) => Edit::deletion(self.kind, &found.metadata).on_behalf_of(service),
            None => self.label(service, found),
        }
    }

    /// The name that `found` has, or else a free one in `namespace`.
    fn place(
        &mut self,
        found: Option<&Stored>,
        namespace: &str,
        name: impl Fn(&dyn Fn(&str) -> bool) -> String,
    ) -> ObjectName {
        let id = |name: &str| ObjectName::new(namespace, name);
        let new = || id(&name(&|name| self.taken.contains(&id(name))));
        let id = found.map_or_else(new, |found| found.metadata.id());
        self.taken.insert(id.clone());
        id
    }

    fn marks(&self, service: &ObjectName, adopted: bool, section: Option<&str>) -> Value {
        json!({
            "labels": { OWNER_LABEL: NAME },
            "annotations": {
                SERVICE_ANNOTATION: service.as_str(),
                VIA_ANNOTATION: self.gateway.as_str(),
                SECTION_ANNOTATION: section,
                ADOPTED_ANNOTATION: adopted.then_some("true"),
            },
        })
    }
}

pub(super) fn predates_consent(Stored { metadata, .. }: &Stored) -> bool {
    metadata.label(OWNER_LABEL).is_none() || metadata.annotations.get(ADOPTED_ANNOTATION).is_some()
}

/// Whether `route` has just the one rule that a Service's route gets.
pub(crate) fn has_plain_rule(route: &Value) -> bool {
    let backend =
        route.pointer("/spec/rules/0/backendRefs/0").and_then(|it| Reference::deserialize(it).ok());
    backend.is_some_and(|it| route.pointer("/spec/rules") == Some(&rules(&it.id(""), it.port)))
}

/// With every default spelled out, which is also how the API server stored httproute-controller's.
fn rules(service: &ObjectName, port: Option<u16>) -> Value {
    json!([{
        "matches": [{ "path": { "type": "PathPrefix", "value": "/" } }],
        "backendRefs": [{
            "group": Kind::SERVICE.group,
            "kind": Kind::SERVICE.name,
            "namespace": service.namespace(),
            "name": service.name(),
            "port": port,
            "weight": 1,
        }],
    }])
}

fn grant_spec(service: &ObjectName, gateway: &ObjectName) -> Value {
    ReferenceGrant::opening(Kind::SERVICE.name, service, Kind::HTTP_ROUTE, gateway.namespace())
}
