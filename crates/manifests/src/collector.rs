//! Keeps the objects that are asked for, and tells what blocks that from what can be passed over.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    ptr,
};

use anyhow::{Result, bail};
use serde_json::Value;

use crate::{
    budget::Budget,
    folder::kustomization_of,
    gap::{self, Gap, GapCause},
    layout::{Layout, Placement, argo, flux},
    metadata,
    object::{self, Fault, group, id, text},
    request::{Found, Purpose, Reader, Reading},
    tree::{Entry, Source, Tree},
};

pub(crate) struct Collector<'a> {
    reader: &'a Reader<'a>,
    purpose: &'a Purpose<'a>,
    tree: &'a Tree,
    layout: &'a Layout<'a>,
    budget: &'a Budget,
    reading: Reading,
    /// By the index of the type, and the name. The flag says whether a kustomization lists its file.
    kept: BTreeMap<(usize, String), (Found, bool)>,
    /// Each folder above an object of a distinctive type.
    folders_in_use: BTreeSet<&'a Path>,
    /// The folders with a chart, or with an object that installs one.
    chart_folders: BTreeSet<&'a Path>,
    /// What is no Kubernetes object, and so may be a chart's values.
    values: Vec<(&'a Source, &'a Value)>,
    /// The patches whose own gap is in `reading`.
    noted_patches: BTreeSet<*const Gap>,
    blockers: Vec<String>,
}

/// An object where it is written, and one way in which a kustomization includes it.
#[derive(Clone, Copy)]
struct Written<'a> {
    source: &'a Source,
    entry: &'a Entry,
    placement: Option<&'a Placement>,
    /// There is a kustomization above its file, but none among the files lists that.
    is_unlisted: bool,
}

impl<'a> Collector<'a> {
    pub fn new(
        reader: &'a Reader,
        purpose: &'a Purpose,
        tree: &'a Tree,
        layout: &'a Layout,
        budget: &'a Budget,
    ) -> Self {
        let reading = Reading { gaps: layout.gaps.clone(), ..Reading::default() };
        let (kept, folders_in_use, chart_folders, values, noted_patches, blockers) =
            Default::default();
        Self {
            reader,
            purpose,
            tree,
            layout,
            budget,
            reading,
            kept,
            folders_in_use,
            chart_folders,
            values,
            noted_patches,
            blockers,
        }
    }

    /// `unreadable` are the errors of the files that are not in the tree.
    pub fn collect(mut self, unreadable: Vec<String>) -> Result<Reading> {
        self.blockers = unreadable;
        for (index, source) in self.tree.indexed() {
            self.add_file(index, source)?;
        }
        for (error, folder) in &self.layout.faults {
            if folder.is_some_and(|it| self.folders_in_use.contains(it)) {
                self.blockers.push(error.clone());
            } else {
                self.reading.skipped.insert(format!("skipped {error}"));
            }
        }
        let beside_charts =
            self.values.iter().filter(|(it, _)| self.chart_folders.contains(it.folder()));
        self.reading
            .gaps
            .extend(beside_charts.map(|(source, values)| Gap::of_values(values, &source.file)));

        // A file that is included many times has its fault each time.
        let mut seen = BTreeSet::new();
        self.blockers.retain(|it| seen.insert(it.clone()));
        match self.blockers.as_slice() {
            [] => Ok(Reading {
                objects: self.kept.into_values().map(|(it, _)| it).collect(),
                ..self.reading
            }),
            [only] => bail!("{only}"),
            all => bail!("the manifests have {} faults:\n- {}", all.len(), all.join("\n- ")),
        }
    }

    fn add_file(&mut self, index: usize, source: &'a Source) -> Result<()> {
        let (file, placements) = (&source.file, self.layout.placements.get(&index));
        if source.is_kustomization() {
            let has_charts = source.entries.iter().any(|it| it.value.get("helmCharts").is_some());
            self.chart_folders.extend(has_charts.then(|| source.folder()));
        } else if self.layout.patch_files.contains(&index) && placements.is_none() {
            self.reading.skipped.insert(format!("{file}: skipped a patch"));
        } else if source.in_folder && source.path.ends_with("Chart.yaml") {
            self.chart_folders.insert(source.folder());
            self.reading.gaps.insert(Gap::of_chart(file));
        } else if let Some(error) = &source.syntax_error {
            self.add_unparsed(source, error);
        } else {
            let placements: Vec<_> =
                placements.map_or(vec![None], |all| all.iter().map(Some).collect());
            let is_unlisted = source.in_folder
                && !self.layout.placements.contains_key(&index)
                && kustomization_of(Path::new(&file.to_string())).is_some();
            for entry in &source.entries {
                for &placement in &placements {
                    self.add_entry(Written { source, entry, placement, is_unlisted })?;
                }
            }
        }
        Ok(())
    }

    fn add_unparsed(&mut self, Source { file, in_folder, .. }: &Source, error: &str) {
        let mentioned =
            self.reader.distinctive_types().find(|(group, kind)| file.mentions(group, kind));
        match mentioned {
            None if *in_folder => {
                self.reading.skipped.insert(format!("skipped {error}"));
                if gap::mentions_release(file) || file.mentions(flux::GROUP, "Kustomization") {
                    self.reading.gaps.insert(Gap::open(GapCause::Template, error.into()));
                }
            }
            Some((_, kind)) if *in_folder && file.is_template() => {
                self.reading.templates.insert(format!("{file}: skipped a template with a {kind}"));
                self.reading.gaps.insert(Gap::of_template(kind, file));
            }
            _ => self.blockers.push(error.into()),
        }
    }

    fn add_entry(&mut self, written: Written<'a>) -> Result<()> {
        let Written { source, entry, .. } = written;
        let (object, file) = (&entry.value, &source.file);
        let (group, kind) = (group(text(object, "/apiVersion")), text(object, "/kind"));
        let is_distinctive =
            self.reader.distinctive_types().any(|it| it.0 == group || it.1 == kind);
        match entry.written_type().and_then(|it| Ok((it, self.reader.type_index(object)?))) {
            // A repository also has values files and the like.
            Err(_) if source.in_folder && !is_distinctive && entry.written_type().is_err() => {
                self.reading
                    .skipped
                    .insert(format!("{file}: skipped what is no Kubernetes object"));
                self.values.extend(written.placement.is_none().then_some((source, object)));
            }
            Err(fault) => self.blockers.push(written.error(fault)),
            Ok((_, Some(index))) => {
                self.folders_in_use.extend(source.path.ancestors().filter(|_| is_distinctive));
                self.add_object(index, written)?;
            }
            Ok(_) if (self.purpose.also_keeps)(object) => {
                self.add_object(self.reader.types.len(), written)?;
            }
            Ok(_) if gap::is_release(object) => {
                self.chart_folders.insert(source.folder());
                self.reading.gaps.extend(Gap::of_release(&self.placed(written)?, file));
            }
            Ok(_) if argo::is_application(object) => {
                self.reading.has_applications = true;
                self.reading.gaps.extend(argo::gap(&self.placed(written)?, source, self.tree));
            }
            Ok(_) if gap::embeds_route(object) => {
                self.reading.gaps.insert(Gap::of_embedded_route(&self.placed(written)?, file));
            }
            Ok(_) if flux::is_kustomization(object) => {}
            Ok((written_type, None)) => self.reading.ignored.extend([written_type]),
        }
        Ok(())
    }

    fn placed(&self, Written { entry, placement, .. }: Written) -> Result<Value> {
        self.layout.place(&entry.value, placement.unwrap_or(&Placement::default()), self.budget)
    }

    /// `index` is that of its type.
    fn add_object(&mut self, index: usize, written: Written<'a>) -> Result<()> {
        let Written { source: Source { file, .. }, is_unlisted, .. } = written;
        let (mut object, path) = (self.placed(written)?, PathBuf::from(file.to_string()));
        let has_assumed_namespace = text(&object, "/metadata/namespace").is_empty();
        if is_unlisted && (self.purpose.is_patch)(&object) {
            let kind = text(&object, "/kind");
            self.reading.skipped.insert(format!("{file}: skipped a patch for a {kind}"));
            return Ok(());
        }
        let checked = metadata::complete(&mut object, self.reader.namespace)
            .and_then(|()| (self.reader.check)(&object));
        if let Err(fault) = checked {
            return self.pass_over(&object, fault, written);
        }
        self.note_variables(&object, written);
        if (self.purpose.decides_hostnames)(&object) {
            self.note_patches(&object, written)?;
        }
        self.keep(index, Found { object, file: path, has_assumed_namespace }, written);
        Ok(())
    }

    /// For an object with a fault, which stops the reading only if the object is needed as it is.
    fn pass_over(&mut self, object: &Value, fault: Fault, written: Written) -> Result<()> {
        let Written { source: Source { file, in_folder, .. }, placement, .. } = written;
        let (kind, value) = (text(object, "/kind"), text(object, &fault.pointer));
        let is_patched = !self.patch_gaps(written)?.is_empty();
        let is_template = is_patched
            || (*in_folder && object::is_template(value))
            || (placement.is_some() && object::is_placeholder(value));
        let is_needed = (self.purpose.needs)(object);
        if (is_patched || object::is_placeholder(value)) && (self.purpose.decides_hostnames)(object)
        {
            let gap = Gap { is_open: is_needed, ..Gap::of_template(kind, file).about(object) };
            self.reading
                .gaps
                .insert(gap.naming_fields(object, &(self.purpose.used_fields)(object)));
        }
        let error = written.error(object::variable(object, &fault.pointer).unwrap_or(fault));
        if !is_needed {
            self.reading.skipped.insert(format!("skipped {error}"));
        } else if is_template {
            self.reading.templates.insert(format!("{file}: skipped a template with a {kind}"));
        } else {
            self.blockers.push(error);
        }
        Ok(())
    }

    fn patch_gaps(&self, Written { entry, placement, .. }: Written) -> Result<Vec<&'a Gap>> {
        let patches = placement.map(|it| self.layout.patch_gaps(&entry.value, it, self.budget));
        Ok(patches.transpose()?.unwrap_or_default())
    }

    fn note_variables(&mut self, object: &Value, written: Written) {
        let fields = (self.purpose.used_fields)(object);
        for fault in fields.iter().filter_map(|it| object::variable(object, it)) {
            let sentence = written.error(fault);
            if (self.purpose.needs)(object) {
                self.reading.variables.insert(sentence.clone());
            }
            if (self.purpose.decides_hostnames)(object) {
                let gap = Gap::new(GapCause::Variable, sentence).about(object);
                self.reading.gaps.insert(gap.naming_fields(object, &fields));
            }
        }
    }

    fn note_patches(&mut self, object: &Value, written: Written) -> Result<()> {
        let patches = self.patch_gaps(written)?;
        self.reading.gaps.extend(patches.first().map(|it| it.changing(object)));
        let new = patches.into_iter().filter(|gap| self.noted_patches.insert(ptr::from_ref(gap)));
        self.reading.gaps.extend(new.cloned());
        Ok(())
    }

    /// Of two objects with one name the later counts, unless it is a file that a kustomization leaves out.
    fn keep(
        &mut self,
        index: usize,
        found: Found,
        Written { placement, is_unlisted, .. }: Written,
    ) {
        let (key, is_listed) = ((index, id(&found.object)), placement.is_some());
        if let Some((earlier, was_listed)) =
            self.kept.get(&key).filter(|(it, _)| it.object != found.object)
        {
            let (kind, file) = (text(&found.object, "/kind"), found.file.display());
            if *was_listed && is_unlisted {
                self.reading.skipped.insert(format!(
                    "{file}: skipped {kind} {}, which a listed file has too",
                    key.1
                ));
                return;
            }
            self.reading
                .replaced
                .insert(format!("{file}: {kind} {} replaces an earlier one", key.1));
            // Plain files are applied in order, but two kustomizations may be for two clusters.
            if is_listed && *was_listed && (self.purpose.decides_hostnames)(&found.object) {
                let gap = Gap::of_duplicate(&found.object, [&earlier.file, &found.file]);
                let fields = (self.purpose.used_fields)(&earlier.object);
                self.reading.gaps.insert(gap.naming_fields(&earlier.object, &fields));
            }
        }
        if is_unlisted {
            let file = found.file.display();
            self.reading.unlisted.insert(format!(
                "{file}: no kustomization among the files lists it, so it is read as it is written"
            ));
        }
        self.kept.insert(key, (found, is_listed));
    }
}

impl Written<'_> {
    fn error(self, fault: Fault) -> String {
        self.source.error(self.entry, fault).to_string()
    }
}
