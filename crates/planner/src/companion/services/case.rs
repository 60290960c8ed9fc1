//! One Service, with what is stored for it, and the edits that it is due.

use serde::Deserialize;
use serde_json::json;

use super::{
    front::Front,
    holders::Holders,
    objects::{Shelf, predates_consent},
    standing::{Standing, Trouble},
    wish::{FINALIZER, Typo, Wish, flag, has_finalizer},
};
use crate::{
    companion::{Edit, VIA_ANNOTATION},
    hostname::Hostname,
    kind::Kind,
    metadata::Stored,
    name::ObjectName,
    options::Consent,
    reference::Reference,
    service::Service,
};

pub(super) struct Case<'a> {
    pub service: &'a Service,
    id: ObjectName,
    /// `None` if it is not exposed, or is being deleted.
    wish: Option<Result<Wish, Typo>>,
    wants_grant: bool,
    /// The one in the Gateway's namespace, which is kept and mended.
    route: Option<Stored>,
    /// The hostname that `route` has on this very Gateway.
    routed: Option<Hostname>,
    spare_routes: Vec<Stored>,
    grants: Vec<Stored>,
}

/// The stored routes and grants, and the edits so far.
pub(super) struct Desk<'a> {
    pub routes: Shelf<'a>,
    pub grants: Shelf<'a>,
    pub edits: Vec<Edit>,
}

impl<'a> Case<'a> {
    pub fn open(service: &'a Service, gateway: &ObjectName, desk: &mut Desk) -> Self {
        let metadata = &service.metadata;
        let is_exposed = !metadata.is_terminating() && flag(metadata, "expose") == Ok(true);
        let skips = is_exposed && flag(metadata, "skip-reference-grant") != Ok(false);
        let wants_grant = is_exposed && !skips && metadata.namespace != gateway.namespace();

        let mut spare_routes = desk.routes.take_routes(metadata, is_exposed);
        let is_here = |route: &mut Stored| route.metadata.namespace == gateway.namespace();
        let route = spare_routes.extract_if(.., is_here).next();
        Self {
            service,
            id: metadata.id(),
            wish: is_exposed.then(|| Wish::of(service)),
            wants_grant,
            routed: route.as_ref().and_then(|route| hostname_on(route, gateway)),
            route,
            spare_routes,
            grants: desk.grants.take_grants(metadata, wants_grant, skips),
        }
    }

    pub fn is_exposed(&self) -> bool {
        self.wish.is_some()
    }

    pub fn route_ids(&self) -> impl Iterator<Item = ObjectName> {
        self.route.iter().chain(&self.spare_routes).map(|route| route.metadata.id())
    }

    /// A served hostname first, by the age of its route, as the data plane has it. Then the
    /// Gateway's own namespace, and then the older Service.
    pub fn rank(&self, home: &str) -> impl Ord + use<> {
        let route = self.held().map(|route| route.metadata.seniority());
        (route.is_none(), route, self.id.namespace() != home, self.service.metadata.seniority())
    }

    /// Hears it on a Gateway that exists.
    pub fn decide(&self, front: &Front, holders: &mut Holders, desk: &mut Desk) -> Standing {
        let mut standing = Standing::of(self.service);
        let typo = self.wish.as_ref().and_then(|wish| wish.as_ref().err());
        let Some(hostname) = self.hostname() else {
            return self.dismiss(typo.cloned().map(Trouble::Typo), desk);
        };
        let namespace = self.id.namespace();
        let mut consent = front.options.consent(front.gateway, namespace, hostname);
        let as_found = consent == Consent::Withheld
            && front.options.allowed_namespaces.is_none()
            && self.held().is_some_and(predates_consent);
        if as_found {
            consent = Consent::Granted;
            standing.troubles.push(Trouble::AsFound);
        }
        let found = self.route.as_ref();
        let wish = self.wish.as_ref().and_then(|wish| wish.as_ref().ok());
        let attached = wish.map(|wish| (wish, front.attach(namespace, wish, found)));
        let narrowed = attached.as_ref().and_then(|(_, attachment)| attachment.narrowed.as_ref());
        if let Err(denial) = (narrowed.map_or(Ok(()), |it| holders.check_listener(namespace, it)))
            .and_then(|()| holders.hear(namespace, hostname, consent, self.held().is_some()))
        {
            return self.dismiss(Some(Trouble::Denied(hostname.clone(), denial)), desk);
        }

        self.set_finalizer(true, desk);
        let Some((wish, attachment)) = attached else {
            // A typo is no outage: what is stored stays as it is.
            standing.troubles.extend(typo.cloned().map(Trouble::Typo));
            return standing;
        };
        let mut grants = self.grants.iter();
        if self.wants_grant {
            let stored = grants.next();
            let grant = desk.grants.grant(&self.service.metadata, stored);
            desk.ensure(grant, stored);
        }
        let route = desk.routes.route(&self.id, found, wish, &attachment.parents, as_found);
        let id = route.id.clone();
        if desk.ensure(route, found) {
            standing.arrive(id, hostname, &attachment);
            // Only now, so that a Service which changes its Gateway is never without a route.
            desk.edits.extend(self.spare_routes.iter().map(|it| desk.routes.discard(&self.id, it)));
        }
        desk.edits.extend(grants.map(|spare| desk.grants.discard(&self.id, spare)));
        standing
    }

    /// Takes away what it has, and then its finalizer.
    pub fn dismiss(&self, trouble: Option<Trouble>, desk: &mut Desk) -> Standing {
        let before = desk.edits.len();
        let routes = self.route.iter().chain(&self.spare_routes);
        desk.edits.extend(routes.map(|route| desk.routes.discard(&self.id, route)));
        desk.edits.extend(self.grants.iter().map(|grant| desk.grants.discard(&self.id, grant)));
        if desk.edits.len() == before {
            self.set_finalizer(false, desk);
        }
        let unclear = flag(&self.service.metadata, "expose").err().map(Trouble::Typo);
        Standing::refused(self.service, trouble.or(unclear))
    }

    /// With a typo in its annotations, that of the route which it has.
    fn hostname(&self) -> Option<&Hostname> {
        self.wish.as_ref()?.as_ref().map_or(self.routed.as_ref(), |wish| Some(&wish.hostname))
    }

    fn held(&self) -> Option<&Stored> {
        self.route
            .as_ref()
            .filter(|_| self.routed.is_some() && self.routed.as_ref() == self.hostname())
    }

    fn set_finalizer(&self, wanted: bool, desk: &mut Desk) {
        let metadata = &self.service.metadata;
        if has_finalizer(metadata) != wanted {
            let others = metadata
                .finalizers
                .iter()
                .flatten()
                .map(String::as_str)
                .filter(|it| *it != FINALIZER);
            let finalizers: Vec<_> = others.chain(wanted.then_some(FINALIZER)).collect();
            let json = json!({ "metadata": { "finalizers": finalizers } });
            let edit = Edit::new(Kind::SERVICE, self.id.clone(), Some(metadata), json);
            desk.edits.push(edit.on_behalf_of(&self.id));
        }
    }
}

impl Desk<'_> {
    /// Adds `edit` unless it is done in `found`, and tells whether it is.
    fn ensure(&mut self, edit: Edit, found: Option<&Stored>) -> bool {
        let is_done = found.is_some_and(|found| edit.is_done_in(&found.metadata, &found.spec));
        self.edits.extend((!is_done).then_some(edit));
        is_done
    }
}

/// Ours names its Gateway in an annotation, since its parent may be a ListenerSet.
fn hostname_on(Stored { metadata, spec }: &Stored, gateway: &ObjectName) -> Option<Hostname> {
    let parent = || {
        let parent = Reference::deserialize(spec.pointer("/parentRefs/0")?).ok()?;
        parent.parent(Kind::GATEWAY, &metadata.namespace)
    };
    metadata.written_for(VIA_ANNOTATION).or_else(parent).filter(|via| via == gateway)?;
    spec.pointer("/hostnames/0")?.as_str()?.parse().ok()
}
