//! Holds the reference in `docs/` to what the module does.

use std::{collections::BTreeSet, fs};

use gateway_cert_support::{golden, objects::gateway};
use serde_json::{Value, json};

use crate::{admit, known_settings, read, reasons};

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
    let documented: BTreeSet<_> = (rows("docs/reasons.md").iter())
        .flat_map(|row| row[0].split(", ").map(String::from))
        .collect();
    assert_eq!(documented, met);
}

#[test]
fn each_setting_is_documented_with_an_annotation_that_is_read() {
    let known = known_settings(&json!({ "x": 1 }));
    let rows = rows("docs/options.md");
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
