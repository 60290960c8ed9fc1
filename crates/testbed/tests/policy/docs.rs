//! Holds the reference in `docs/` to what the module does.

use std::{collections::BTreeSet, fs};

use gateway_cert_support::{golden, objects::gateway};
use serde_json::{Value, json};

use crate::{admit, known_settings, path, read, reasons};

/// The cells of each table row of `page` that starts with code, without their backticks.
fn rows(page: &str) -> Vec<Vec<String>> {
    let cells =
        |row: &str| row.split('|').skip(1).map(|cell| cell.trim().replace('`', "")).collect();
    read(page).lines().filter(|line| line.starts_with("| `")).map(cells).collect()
}

#[test]
fn each_reason_is_documented_and_has_a_golden_case() {
    // `More` takes a flood, so its case is in `limits`.
    let mut met = BTreeSet::from(["More".to_owned()]);
    for file in golden::files(".out.yaml") {
        let writes: Vec<Value> =
            serde_saphyr::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        let lists = writes.iter().flat_map(|write| [&write["warnings"], &write["rejected"]]);
        let lines = lists.filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        met.extend(lines.map(|line| line.split_once(": ").unwrap().0.to_owned()));
    }
    let documented: BTreeSet<_> = (rows("docs/reference/reasons.md").iter())
        .flat_map(|row| row[0].split(", ").map(String::from))
        .collect();
    assert_eq!(documented, met);
}

#[test]
fn each_setting_is_documented_with_an_annotation_that_is_read() {
    let known = known_settings(&json!({ "x": 1 }));
    let rows = rows("docs/reference/options.md");
    assert_eq!(rows.iter().map(|row| row[0].as_str()).collect::<Vec<_>>(), known);

    for row in rows.iter().filter(|row| row[1] != "none") {
        let annotations = json!({ format!("gateway-cert-operator.io/{}", row[1]): "?" });
        let answer =
            admit(&gateway(&json!({ "metadata": { "annotations": annotations } })), None, vec![]);
        assert_eq!(
            (answer.accepted, reasons(&answer)),
            (false, vec!["InvalidAnnotation"]),
            "{row:?}"
        );
    }
}

#[test]
fn each_link_leads_to_a_file_and_to_one_of_its_headings() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let groups = fs::read_dir(path("docs")).unwrap().flatten();
    let pages = groups.flat_map(|group| fs::read_dir(group.path()).unwrap().flatten());
    for page in pages.map(|it| it.path()).chain(["README.md", "CHANGELOG.md"].map(path)) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = link.split_once(')').unwrap().0;
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(link.starts_with("https://") || target.exists(), "{page:?}: {link}");
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor(it) == heading), "{page:?}: {link}");
            }
        }
    }
}
