//! Turns awards into listeners, on the Gateway and in ListenerSets.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    accepted::Accepted, attached_sets::ListenerSets, claims::Claim, naming, resolve::Placement,
};
use crate::{
    config::{AllowedRoutes, Layout, Options},
    k8s::{Gateway, Listener, ListenerSet, MAX_LISTENERS, ObjectName, SHARED_NAME},
};

struct Renderer<'a> {
    gateway: &'a Gateway,
    options: &'a Options,
    stored: &'a ListenerSets,
    /// The names that are in use on the Gateway, or in the ListenerSets of one Certificate.
    names: BTreeSet<(Option<&'a ObjectName>, String)>,
    /// Each Certificate's ListenerSets, with how many listeners they have had or gained.
    rooms: BTreeMap<&'a ObjectName, Vec<(ObjectName, usize)>>,
    sets: BTreeMap<ObjectName, ListenerSet>,
}

/// One for each award, and the ListenerSets that they need, in order of name.
pub(crate) fn render<'a>(
    awards: &[Placement<'a>],
    gateway: &'a Gateway,
    options: &'a Options,
    stored: &'a ListenerSets,
) -> (Vec<Accepted>, Vec<ListenerSet>) {
    let mut seating = Renderer {
        gateway,
        options,
        stored,
        names: BTreeSet::new(),
        rooms: BTreeMap::new(),
        sets: BTreeMap::new(),
    };
    seating.reserve(awards);
    let shared = seating.shared(awards);
    let accepted = awards.iter().map(|award| seating.accept(award, shared.as_ref())).collect();
    let mut sets: Vec<_> = seating.sets.into_values().collect();
    for set in &mut sets {
        set.listeners.sort_by(|a, b| a.name().cmp(b.name()));
    }
    (accepted, sets)
}

impl<'a> Renderer<'a> {
    /// Sets aside the names and the room that are in use, before anything new is given any.
    fn reserve(&mut self, awards: &[Placement<'a>]) {
        for award in awards.iter().filter(|award| award.layout == Layout::PerHostname) {
            self.names.extend(held_name(&award.claim).map(|name| (None, name.to_owned())));
        }
        for set in &self.stored.attached {
            let Some(certificate) = &set.certificate else { continue };
            self.names.extend(set.listeners.iter().map(|it| (Some(certificate), it.name().into())));
            self.rooms.entry(certificate).or_default().push((set.id.clone(), set.listeners.len()));
        }
    }

    fn shared(&self, awards: &[Placement]) -> Option<Listener> {
        let sharing = awards.iter().filter(|award| award.layout == Layout::Shared);
        let mut secrets: Vec<_> = sharing.map(Placement::secret).collect();
        secrets.sort_by_key(|secret| (secret.namespace(), secret.name()));
        secrets.dedup();
        let home = self.gateway.namespace();
        let routes = self.routes(self.options.allowed_routes.as_ref(), home, home);
        (!secrets.is_empty()).then(|| {
            Listener::https(
                SHARED_NAME,
                None,
                self.options.port,
                &secrets,
                home,
                routes.into_scope(),
            )
        })
    }

    fn accept(&mut self, award: &Placement<'a>, shared: Option<&Listener>) -> Accepted {
        let claim = &award.claim;
        if award.moving {
            self.in_set(award);
        }
        let (listener, set) = match (award.layout, shared) {
            (Layout::ListenerSet, _) => {
                let (listener, set) = self.in_set(award);
                (listener, Some(set))
            }
            (Layout::Shared, Some(shared)) => (shared.clone(), None),
            _ => (self.on_gateway(award, shared.is_some()), None),
        };
        Accepted {
            certificate: claim.by.certificate.id.clone(),
            hostname: claim.hostname.clone(),
            listener,
            by_hand: set.is_some() && claim.kept.is_some_and(|(set, _)| set.certificate.is_none()),
            set,
            secret: award.secret().clone(),
            adopted: award.adopted,
            was: claim.held.map(|held| held.listener.name().to_owned()),
            is_new: claim.is_new(),
        }
    }

    fn on_gateway(&mut self, award: &Placement, beside_shared: bool) -> Listener {
        let held = held_name(&award.claim).filter(|&name| !(beside_shared && name == SHARED_NAME));
        let name = held.map_or_else(|| self.new_name(None, &award.claim, None), String::from);
        self.listener(award, &name, self.gateway.namespace())
    }

    /// A hostname that moves there keeps its listener's name, if that is free.
    fn in_set(&mut self, award: &Placement<'a>) -> (Listener, ObjectName) {
        let claim = &award.claim;
        let certificate = &claim.by.certificate.id;
        let (id, name) = match claim.kept {
            Some((set, kept)) if set.certificate.is_none() => {
                return (kept.listener.clone(), set.id.clone());
            }
            Some((set, kept)) => (set.id.clone(), kept.listener.name().to_owned()),
            None => {
                (self.room(certificate), self.new_name(Some(certificate), claim, held_name(claim)))
            }
        };
        let listener = self.listener(award, &name, id.namespace());
        let new = || ListenerSet {
            id: id.clone(),
            certificate: Some(certificate.clone()),
            listeners: Vec::new(),
        };
        self.sets.entry(id.clone()).or_insert_with(new).listeners.push(listener.clone());
        (listener, id)
    }

    /// Takes a place in the first of a Certificate's ListenerSets that has one, or in a new one.
    fn room(&mut self, certificate: &'a ObjectName) -> ObjectName {
        let rooms = self.rooms.entry(certificate).or_default();
        if let Some((id, used)) = rooms.iter_mut().find(|(_, used)| *used < MAX_LISTENERS) {
            *used += 1;
            return id.clone();
        }
        let id = |name: &str| ObjectName::new(certificate.namespace(), name);
        let is_taken =
            |name: &str| self.stored.names.contains(&id(name)) || self.sets.contains_key(&id(name));
        let id = id(&naming::set_name(certificate, &self.gateway.id, rooms.len() + 1, is_taken));
        rooms.push((id.clone(), 1));
        id
    }

    fn new_name(
        &mut self,
        scope: Option<&'a ObjectName>,
        claim: &Claim,
        wanted: Option<&str>,
    ) -> String {
        let is_taken = |name: &str| self.names.contains(&(scope, name.to_owned()));
        let (certificate, max_length) = (&claim.by.certificate.id, self.options.max_name_length);
        let name = wanted.filter(|name| !is_taken(name)).map_or_else(
            || naming::listener_name(certificate, claim.hostname, max_length, is_taken),
            String::from,
        );
        self.names.insert((scope, name.clone()));
        name
    }

    /// The listener for one hostname, in an object of the namespace `home`.
    fn listener(&self, award: &Placement, name: &str, home: &str) -> Listener {
        let Claim { by, hostname, .. } = award.claim;
        if let Some(found) = award.holding().filter(|_| award.unchanged) {
            return found.listener.named(name);
        }
        let stated = by.routes.as_ref().or(self.options.allowed_routes.as_ref());
        let routes = self.routes(stated, by.namespace(), home);
        Listener::https(
            name,
            Some(hostname),
            self.options.port,
            &[award.secret()],
            home,
            routes.into_scope(),
        )
    }

    /// `Same` always means the Gateway's namespace, so that a change of layout lets nobody else in.
    fn routes(&self, stated: Option<&AllowedRoutes>, claimant: &str, home: &str) -> AllowedRoutes {
        let gateway = self.gateway.namespace();
        match stated.cloned().unwrap_or_else(|| AllowedRoutes::between(gateway, claimant)) {
            AllowedRoutes::Same if home != gateway => {
                AllowedRoutes::Namespaces([gateway.into()].into())
            }
            AllowedRoutes::Namespaces(_) if !self.options.profile.has_selectors => {
                AllowedRoutes::Same
            }
            routes => routes,
        }
    }
}

/// The name of the listener that the Gateway has for this hostname alone.
fn held_name<'a>(claim: &Claim<'a>) -> Option<&'a str> {
    Some(claim.held?.listener).filter(|held| !held.is_shared()).map(Listener::name)
}
