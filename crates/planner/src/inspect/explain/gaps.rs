//! Decides when a broken link is only unknown, because the manifests are known to be incomplete.
//! `explain` and `list` both ask here.

use std::collections::{BTreeMap, BTreeSet};

use super::link::{Cause, Link, LinkState};
use crate::{
    inspect::preview::Preview,
    k8s::{
        Certificate, Hostname, Kind, NamespaceScope, ObjectName, Route, Section, claiming_object,
    },
};

/// A part of the manifests that only another tool can render, such as a Helm chart or a patch.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The kind and the name of the object that may differ from its manifest. A Gateway with no
    /// namespace stands for each absent Gateway of that name, and the policy for whatever has its settings.
    pub object: Option<(String, ObjectName)>,
    /// The hostnames that it names. One `*` may stand for any text.
    pub hostnames: BTreeSet<String>,
    /// Whether it may bring objects for other hostnames too.
    pub is_open: bool,
    /// Names its file, and the tool that renders it.
    pub sentence: String,
}

/// The gaps, indexed so that a question costs no more for a larger repository.
#[derive(Default)]
pub(super) struct Gaps<'a> {
    by_object: BTreeMap<(&'a str, ObjectName), &'a Gap>,
    /// By the text after the `*`, and then by the text before it. `None` is for a name with no `*`.
    by_hostname: BTreeMap<&'a str, BTreeMap<Option<&'a str>, &'a Gap>>,
    open: Vec<&'a Gap>,
    by_kind: BTreeMap<&'a str, &'a Gap>,
    routes: BTreeMap<Hostname, Vec<ListingRoute>>,
    gateways: BTreeSet<&'a ObjectName>,
}

/// A route that lists a hostname.
#[derive(Clone)]
struct ListingRoute {
    id: (Kind, ObjectName),
    parents: Vec<(Kind, ObjectName)>,
}

/// What a broken link is about.
pub(super) struct Subject<'a> {
    pub hostname: Option<&'a Hostname>,
    pub preview: Option<&'a Preview<'a>>,
    /// The planned listeners that match the hostname.
    pub listeners: Vec<Section<'a>>,
    /// Those that list the hostname, or whose Secret one of those listeners has.
    pub certificates: Vec<&'a Certificate>,
}

impl<'a> Gaps<'a> {
    pub fn new<'b>(
        gaps: &'a [Gap],
        previews: &'a [Preview],
        routes: impl Iterator<Item = &'b Route>,
    ) -> Self {
        let gateways = previews.iter().filter(|it| it.gateway.is_some()).map(|it| &it.id).collect();
        let mut index = Self { gateways, ..Self::default() };
        for gap in gaps {
            if let Some((kind, id)) = &gap.object {
                index.by_object.entry((kind, id.clone())).or_insert(gap);
                index.by_kind.entry(kind).or_insert(gap);
            }
            for hostname in &gap.hostnames {
                let (start, end) = hostname.split_once('*').unzip();
                let by_start = index.by_hostname.entry(end.unwrap_or(hostname)).or_default();
                by_start.entry(start).or_insert(gap);
            }
            index.open.extend(gap.is_open.then_some(gap));
        }
        for route in routes {
            let listing =
                ListingRoute { id: (route.kind, route.id()), parents: route.parents().collect() };
            for hostname in route.spec.hostnames() {
                index.routes.entry(hostname).or_default().push(listing.clone());
            }
            // Once it is rendered, it may take a hostname that it does not spell out.
            if route.has_wildcard() && route.holds_hostnames() {
                index.open.extend(index.by_object.get(&(route.kind.name, route.id())));
            }
        }
        index
    }

    /// `link`, as unknown if it is broken and rendering could change that:
    ///
    /// - An object that it is judged from may differ from its manifest.
    /// - A route is at fault, and a gap names the hostname, so it may bring another route.
    /// - An object is missing, or nothing ties the hostname to the Gateway, and a gap may bring that.
    ///
    /// So objects that are present, unpatched and contradict each other stay broken.
    pub fn judge(&self, link: Link, subject: &Subject) -> Link {
        let is_missing =
            matches!(link.cause, Cause::Missing | Cause::Grant) || !self.is_tied(subject);
        let blames_route = is_missing || matches!(link.cause, Cause::Route | Cause::Request);
        let has_claim = subject.certificates.iter().any(|it| !it.gateways().is_empty());
        let of_kind =
            |kind: Kind, counts: bool| self.by_kind.get(kind.name).copied().filter(|_| counts);
        let gap = (subject.hostname.filter(|_| blames_route).and_then(|it| self.naming(it)))
            .or_else(|| self.changed(subject, blames_route))
            .or_else(|| of_kind(Kind::GRANT, link.cause == Cause::Grant))
            .or_else(|| of_kind(Kind::POLICY, has_claim || link.cause == Cause::Request));
        let reason = match (gap, self.open.as_slice()) {
            (Some(gap), _) => gap.sentence.clone(),
            (None, [only]) if is_missing => only.sentence.clone(),
            (None, all @ [first, ..]) if is_missing => format!(
                "Any of {} unrendered parts may bring what is missing, though none names the hostname. The first: {}",
                all.len(),
                first.sentence
            ),
            (None, _) => return link,
        };
        let sentence = format!("{reason}. From the files alone: {}", link.sentence);
        Link { state: LinkState::Unknown, sentence, fix: None, ..link }
    }

    fn routes(&self, subject: &Subject) -> &[ListingRoute] {
        subject.hostname.and_then(|it| self.routes.get(it)).map_or(&[], Vec::as_slice)
    }

    /// The Gateways and ListenerSets that its routes and Certificates name.
    fn parents(&self, subject: &Subject) -> Vec<(Kind, ObjectName)> {
        let claimed = subject.certificates.iter().flat_map(|it| it.gateways());
        let routed = self.routes(subject).iter().flat_map(|it| it.parents.clone());
        routed.chain(claimed.into_iter().map(|id| (Kind::GATEWAY, id.clone()))).collect()
    }

    /// Whether a route, a Certificate or a listener puts the hostname on a Gateway that is present.
    /// A wildcard or a catch-all does not: a chart may have the hostname on another Gateway.
    fn is_tied(&self, subject: &Subject) -> bool {
        let Some(hostname) = subject.hostname else {
            return subject.preview.is_none_or(|it| it.gateway.is_some());
        };
        let is_named = |(kind, id): &(Kind, ObjectName)| match subject.preview {
            Some(preview) if *kind == Kind::LISTENER_SET => {
                preview.sets.iter().chain(&preview.by_hand).any(|set| set.id == *id)
            }
            preview => self.gateways.contains(id) && preview.is_none_or(|it| it.id == *id),
        };
        self.parents(subject).iter().any(is_named)
            || subject.listeners.iter().any(|it| it.listener.hostname() == Some(hostname.as_str()))
    }

    /// The gap that names `hostname` most closely.
    fn naming(&self, hostname: &Hostname) -> Option<&'a Gap> {
        let name = hostname.as_str();
        let splits = (0..=name.len()).filter_map(|at| name.split_at_checked(at));
        let patterns =
            splits.filter_map(|(head, end)| Some((head, end, self.by_hostname.get(end)?)));
        let matches = patterns.flat_map(|(head, end, by_start)| {
            let starts =
                (0..head.len()).map(|at| head.get(..at)).chain(head.is_empty().then_some(None));
            starts.filter_map(move |start| {
                Some((end.len() + start.map_or(0, str::len), *by_start.get(&start)?))
            })
        });
        matches.max_by_key(|(length, _)| *length).map(|(_, gap)| gap)
    }

    /// A gap in one of the objects that the link is judged from.
    fn changed(&self, subject: &Subject, with_routes: bool) -> Option<&'a Gap> {
        let mut objects = Vec::from_iter(subject.preview.map(|it| (Kind::GATEWAY, it.id.clone())));
        for (kind, id) in self.parents(subject) {
            let is_present = kind == Kind::GATEWAY && self.gateways.contains(&id);
            objects.extend((!is_present).then(|| (kind, ObjectName::new("", id.name()))));
            objects.extend((!is_present || subject.preview.is_none()).then_some((kind, id)));
        }
        // The labels of a Namespace may give consent to a claim, or let a listener take its routes.
        let namespace = |id: &ObjectName| (Kind::NAMESPACE, ObjectName::new("", id.namespace()));
        for certificate in &subject.certificates {
            objects.push(claiming_object(&certificate.id));
            objects
                .extend((!certificate.gateways().is_empty()).then(|| namespace(&certificate.id)));
        }
        let selects =
            |it: &Section| matches!(it.listener.route_namespaces(), NamespaceScope::Selector(_));
        for ListingRoute { id, .. } in self.routes(subject).iter().filter(|_| with_routes) {
            objects.push(id.clone());
            objects.extend(subject.listeners.iter().any(selects).then(|| namespace(&id.1)));
        }
        objects.into_iter().find_map(|(kind, id)| self.by_object.get(&(kind.name, id)).copied())
    }
}
