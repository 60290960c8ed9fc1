//! Tries the move of each Ingress to each Gateway, on a copy of the objects.

use std::{collections::BTreeSet, time::SystemTime};

use anyhow::Result;
use gateway_cert_planner::{
    Checked, Kind, ObjectName, Preview,
    explain::{Admission, Explainer, Row, Sources},
    ingress::{IngressMove, Migration, Trial},
    reconcile::Features,
};

use crate::input::Input;

pub fn moves(input: &Input) -> Result<Vec<IngressMove>> {
    if input.ingresses.is_empty() {
        return Ok(Vec::new());
    }
    let migration = Migration::new(&input.ingresses, &input.features, &input.after.objects)?;
    if migration.is_empty() {
        return Ok(Vec::new());
    }
    let (today, mut all) = (input.explainer(&input.all_previews()?)?.list(), Vec::new());
    for gateway in input.after.objects.ids(Kind::GATEWAY) {
        all.extend(moves_to(gateway, &migration, &today, input)?);
    }
    Ok(IngressMove::best(all))
}

fn moves_to(
    gateway: &ObjectName,
    migration: &Migration,
    today: &[Row],
    input: &Input,
) -> Result<Vec<IngressMove>> {
    let (mut state, only) = (input.after.clone(), BTreeSet::from([gateway.clone()]));
    for edit in migration.edits(gateway, today) {
        state.objects.edit(&edit);
    }
    let features = &Features { certificates: true, ..input.features.clone() };
    state.run_companion(features, &only)?;
    let grants: Vec<_> = state.previews(&only)?.iter().flat_map(Preview::grants).collect();
    state.objects.extend(Kind::GRANT, grants);

    let (previews, settings) = (&state.previews(&only)?, &state.settings);
    let sources = Sources {
        previews,
        settings,
        admission: &Admission::Ahead,
        features,
        now: SystemTime::now(),
    };
    let rows = &Explainer::new(&sources, &state.objects)?.list();
    let (cluster, settings) = (state.admitted(previews), settings.clone().checking_only());
    let index = cluster.index();
    let check = &|id: &ObjectName| {
        let route = (Kind::HTTP_ROUTE, cluster.find(Kind::HTTP_ROUTE, id)?, None);
        Checked::of(route, previews, &settings, (&cluster, &index))
    };
    Ok(migration.moves(gateway, today, &Trial { rows, requests: state.requests(gateway), check }))
}
