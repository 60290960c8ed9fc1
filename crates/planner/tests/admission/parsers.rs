//! Each parser of ours on damaged text, against its grammar stated again.

use std::collections::BTreeSet;

use gateway_cert_planner::{Hostname, LabelSelector, Settings};
use regex::Regex;
use serde_json::json;

use gateway_cert_support::{
    admission::Admission,
    fuzz::each_seed,
    objects::{gateway, patched, plain},
};

/// Checks what `judge` says of many texts near `samples`, and that it has said both yes and no.
fn fuzz(samples: &[&str], judge: impl Fn(&str) -> bool) {
    let mut verdicts = BTreeSet::new();
    each_seed(3000, |fuzzer| {
        let sample = *fuzzer.pick(samples);
        verdicts.insert(judge(&fuzzer.text(sample)));
    });
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn a_hostname_is_one_that_the_crd_takes() {
    let label = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";
    let pattern = Regex::new(&format!(r"^(\*\.)?{label}(\.{label})*$")).unwrap();
    let address = Regex::new(r"^(0*(25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}$").unwrap();
    fuzz(&["shop.example.com", "*.Example.com.", "10.0.0.1", "a"], |text| {
        let clean = text.trim().to_ascii_lowercase();
        let clean = clean.strip_suffix('.').unwrap_or(&clean);
        let is_valid = clean.len() <= 253 && pattern.is_match(clean) && !address.is_match(clean);
        let parsed = text.parse::<Hostname>().ok();
        assert_eq!(parsed.as_ref().map(Hostname::as_str), is_valid.then_some(clean), "{text:?}");
        is_valid
    });
}

/// The host would retry a selector that the API server refuses, until every write times out.
#[test]
fn a_selector_that_is_taken_has_the_grammar_of_the_api_server() {
    let (s, name) = (r"[ \t\r\n]*", "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");
    let label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    let key = format!(r"({label}(\.{label})*/)?{name}");
    let set = format!(r"[ \t\r\n]+(in|notin){s}\({s}{name}({s},{s}{name})*{s}\)");
    let term =
        format!(r"{s}(!{s}{key}|{key}({s}(=|==|!=){s}({name})?|{s}[<>]{s}[0-9]+|{set})?){s}");
    let grammar = Regex::new(&format!("^{term}(,{term})*$")).unwrap();
    fuzz(&["tier=web", "a.io/b in (x, y), !c", "tier != web,n>1"], |text| {
        let Ok(selector) = text.parse::<LabelSelector>() else { return false };
        assert!(grammar.is_match(selector.as_str()), "{text:?}");
        true
    });
}

#[test]
fn a_selector_selects_an_object_if_each_of_its_terms_does() {
    // Each with the values of `n` that it selects, where `-` stands for no such label.
    let terms = [
        ("n", "123"),
        ("!n", "-"),
        ("n=1", "1"),
        ("n != 1", "-23"),
        ("n in (1, 3)", "13"),
        ("n notin (1,3)", "-2"),
        ("n>1", "23"),
        ("n < 3", "12"),
    ];
    for ((first, a), (second, b)) in terms.into_iter().flat_map(|it| terms.map(|other| (it, other)))
    {
        let selector: LabelSelector = format!("{first}, {second}").parse().unwrap();
        for value in ["-", "1", "2", "3"] {
            let is_selected = selector.matches(|_| Some(value).filter(|&it| it != "-"));
            assert_eq!(
                is_selected,
                a.contains(value) && b.contains(value),
                "{first}, {second}: {value}"
            );
        }
    }
}

#[test]
fn an_option_is_taken_as_an_annotation_if_it_is_as_a_setting() {
    for (setting, annotation, sample) in [
        ("port", "port", "8443"),
        ("allowedNamespaces", "allowed-namespaces", "shop, team-*=*.example.com, *=*"),
        ("allowedRoutes", "allowed-routes", "shop, blog"),
        ("waitForIssuance", "wait-for-issuance", "True"),
        ("maxListenersPerNamespace", "max-listeners-per-namespace", "2"),
        ("maxNameLength", "max-name-length", "63"),
        ("layout", "layout", "listener-set"),
        ("profile", "profile", "istio"),
    ] {
        fuzz(&[sample], |text| {
            let annotations = json!({ format!("gateway-cert-operator.io/{annotation}"): text });
            let written = gateway(&json!({ "metadata": { "annotations": annotations } }));
            let is_taken = Admission::of(&written, None, vec![]).answer().rejection.is_none();
            assert_eq!(
                Settings::from_json(&json!({ setting: text })).is_ok(),
                is_taken,
                "{text:?}"
            );
            is_taken
        });
    }
}

#[test]
fn null_is_a_setting_that_is_left_out() {
    for key in ["port", "certificateSelector", "checks", "classes"] {
        assert!(Settings::from_json(&json!({ key: null })).is_ok(), "{key}");
    }
}

/// The reasons for a route with this annotation of cfgate's, beside the access policy `infra/login`.
fn cfgate(annotation: &str, text: &str) -> Vec<String> {
    let annotations = json!({ format!("cfgate.io/{annotation}"): text });
    let route = patched(
        plain("HTTPRoute", "infra/web"),
        &json!({ "metadata": { "annotations": annotations } }),
    );
    let others = [
        ("Gateway", "infra/edge"),
        ("Service", "infra/web"),
        ("CloudflareAccessPolicy", "infra/login"),
    ];
    let admission = Admission::of(&route, None, others.map(|(kind, id)| plain(kind, id)).into());
    let answer = Admission { settings: json!({ "profile": "cfgate" }), ..admission }.answer();
    answer.reasons().into_iter().map(String::from).collect()
}

#[test]
fn a_duration_that_is_taken_has_the_grammar_of_go() {
    let grammar = Regex::new(r"^\+?((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+$").unwrap();
    fuzz(&["30s", "1h30m", "1.5m", "2000ms", "2562047h"], |text| {
        let is_taken = cfgate("origin-connect-timeout", text).is_empty();
        assert!(!is_taken || grammar.is_match(text) || text.is_empty(), "{text:?}");
        is_taken
    });
}

#[test]
fn a_reference_finds_only_what_it_spells() {
    fuzz(&["login", "infra/login"], |text| {
        let is_found = cfgate("access-policy", text).is_empty();
        let spelled: String = text.split_whitespace().collect();
        assert!(!is_found || ["", "login", "infra/login"].contains(&&*spelled), "{text:?}");
        is_found
    });
}
