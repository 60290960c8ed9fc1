//! The policy and the companion on a real API server. `make test-cluster` runs these; without it,
//! each says that it was skipped.
#![cfg(test)]

mod attach;
mod cert_manager;
mod checks;
mod commands;
mod continuity;
mod defaults;
mod dns;
mod edge;
mod envoy_gateway;
mod faults;
mod gardener;
mod gitops;
mod gitops_tools;
mod grants;
mod guides;
mod host_choice;
mod image;
mod ingress;
mod install;
mod kubewarden;
mod layouts;
mod lifecycle;
mod needs;
mod own_secrets;
mod ownership;
mod reports;
mod restore;
mod self_service;
mod services;
mod standalone;
mod traffic;
mod upgrade;

use std::{
    env, fs,
    path::Path,
    process::ExitCode,
    sync::{Arc, Mutex, PoisonError},
};

use libtest_mimic::{Arguments, Completion, Trial};

use gateway_cert_testbed::rig::{Crds, Engine, Rig};

struct Case {
    name: &'static str,
    run: fn(&mut Rig),
    /// See [`needs::first_lacking`].
    needs: &'static [&'static str],
}

/// A case that is left out here is dead code, which fails the lint.
macro_rules! cases {
    ($($module:ident::$case:ident $(needs $($tool:literal)+)?,)*) => {
        &[$(Case {
            name: concat!(stringify!($module), "::", stringify!($case)),
            run: $module::$case,
            needs: &[$($($tool),+)?],
        }),*]
    };
}

const CASES: &[Case] = cases![
    lifecycle::a_gateway_follows_its_certificates_from_creation_to_deletion,
    lifecycle::a_gateway_created_after_its_certificates_has_its_listeners_in_the_answer,
    lifecycle::the_only_listener_outlives_its_certificate_but_not_its_grant,
    lifecycle::issuance_brings_a_waiting_listener,
    lifecycle::new_settings_are_retried_until_the_policy_server_has_them,
    lifecycle::a_burst_is_gathered_into_few_writes,
    lifecycle::the_operators_listeners_are_adopted_under_their_names,
    gitops::client_side_apply_and_diff_keep_the_listeners,
    gitops::server_side_apply_and_diff_keep_the_listeners,
    gitops::replace_keeps_the_listeners,
    gitops::helm_upgrade_keeps_the_listeners needs "helm",
    gitops::warnings_and_rejections_reach_kubectls_stderr,
    gitops_tools::flux_finds_no_drift needs "kustomize-controller" "kustomize-controller/" "source-controller/",
    gitops_tools::argo_cd_is_in_sync_with_a_server_side_diff needs "argocd" "redis-server" "git" "argo-cd/" "no network",
    gitops_tools::both_find_an_attached_route_synced_and_healthy needs "kustomize-controller" "kustomize-controller/" "source-controller/" "argocd" "redis-server" "git" "argo-cd/" "envoy-gateway" "envoy-gateway/" "ListenerSet" "no network",
    standalone::the_chart_takes_a_certificate_to_a_handshake_with_no_kubewarden needs "helm" "traefik" "docker-registry" "crane" "oras",
    standalone::so_it_does_with_the_real_servers_and_a_bad_setting_stops_none needs "policy-server" "cert-manager-controller" "cert-manager-cainjector" "helm" "traefik" "docker-registry" "crane" "oras",
    standalone::the_overlay_does_too needs "traefik" "docker-registry" "crane" "oras" "helm",
    kubewarden::its_controller_runs_our_policies_and_a_move_guards_every_write needs "kubewarden-controller" "helm-charts/" "policy-server" "helm" "docker-registry" "crane" "oras" "no network",
    kubewarden::no_write_goes_unchecked_through_its_upgrade_to_1_37 needs "kubewarden-controller" "helm-charts/" "policy-server" "cert-manager-controller" "cert-manager-cainjector" "helm" "traefik" "docker-registry" "crane" "oras" "no network",
    host_choice::a_first_install_follows_the_cluster_and_a_release_keeps_its_host needs "helm",
    host_choice::it_follows_kubewardens_version_and_refuses_what_could_not_work needs "helm",
    host_choice::the_catalogues_install_says_that_it_lacks_rbac_and_works_once_it_has_it,
    image::the_companion_runs_from_it_as_its_own_user_with_no_other_file needs "chroot" "unshare" "jq" "helm" "traefik" "docker-registry" "crane" "oras",
    gardener::one_entry_serves_a_hostname_through_a_migration_and_a_refused_removal needs "gardener-resource-manager" "gardener/" "helm" "traefik" "docker-registry" "crane" "oras",
    gardener::with_no_resource_manager_it_reports_each_state_and_lets_a_shoot_be_deleted needs "helm" "docker-registry" "crane" "oras",
    kubewarden::a_bad_setting_is_refused_before_it_is_stored needs "helm",
    upgrade::a_standalone_release_of_format_2_is_upgraded_and_removed needs "git" "helm" "traefik" "docker-registry" "crane" "oras",
    upgrade::so_are_a_shared_and_a_dedicated_one needs "git" "kubewarden-controller" "helm-charts/" "policy-server" "helm" "traefik" "docker-registry" "crane" "oras" "no network",
    envoy_gateway::it_accepts_each_layout_with_its_routes needs "envoy-gateway" "envoy-gateway/" "ListenerSet" "no network",
    envoy_gateway::no_request_fails_through_any_change_of_layout needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    envoy_gateway::no_request_passes_a_guard_through_a_claim_or_any_change_of_layout needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    envoy_gateway::a_move_under_detach_routes_has_one_short_gap needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    envoy_gateway::a_hostname_that_was_stored_in_both_places_is_answered_again needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    envoy_gateway::a_repeated_name_costs_only_the_tenant_that_added_it needs "envoy-gateway" "envoy" "envoy-gateway/" "no network",
    envoy_gateway::a_thousand_hostnames_in_listener_sets_are_served needs "envoy-gateway" "envoy-gateway/" "ListenerSet" "no network",
    attach::no_write_from_git_takes_a_route_off_its_listener_set needs "ListenerSet",
    attach::a_route_on_https_gets_its_own_certificate_with_no_failed_request needs "traefik",
    attach::on_envoy_a_route_on_https_gets_its_own_certificate_and_keeps_its_policy needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    attach::on_envoy_two_hundred_teams_get_https_from_one_route_each needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    dns::a_record_comes_before_issuance_and_a_restart_writes_none,
    dns::external_dns_keeps_a_record_through_a_recreated_route_and_gives_a_neighbour_none needs "external-dns" "external-dns/" "helm" "ListenerSet",
    edge::one_route_brings_a_login_a_rule_and_a_record_and_takes_them_away needs "traefik" "helm" "ListenerSet",
    edge::cloudflared_external_dns_and_the_sdk_take_the_stand_in_for_cloudflare needs "cloudflared" "external-dns" "external-dns/" "python3" "cloudflare-python/" "helm" "ListenerSet" "no network",
    defaults::no_request_fails_and_no_connection_closes_on_traefik needs "traefik" "ListenerSet",
    defaults::nor_on_envoy_gateway needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    traffic::traefik_serves_a_tenants_key_pair_until_the_certificate_is_gone needs "traefik",
    traffic::traefik_picks_each_tenants_key_pair_from_the_shared_listener needs "traefik",
    traffic::traefik_is_given_no_secret_that_has_a_neighbours_hostname needs "traefik",
    traffic::traefik_answers_through_each_change_of_layout needs "traefik" "ListenerSet",
    traffic::traefik_serves_on_after_the_chart_is_uninstalled needs "traefik" "helm",
    continuity::no_handshake_fails_through_changes_recreations_a_rename_and_a_handover needs "traefik",
    continuity::nor_does_any_on_the_shared_listener needs "traefik",
    continuity::what_the_first_release_stored_is_taken_over_in_place needs "traefik" "ListenerSet",
    restore::the_holders_are_the_same_whichever_namespace_is_restored_first needs "ListenerSet",
    commands::plan_foretells_what_the_api_server_stores,
    commands::plan_looks_where_it_is_told_and_says_what_it_may_not_read,
    commands::a_tenant_is_answered_from_its_own_namespace,
    commands::the_commands_of_explain_lead_to_a_served_hostname needs "traefik",
    guides::each_command_of_each_guide_is_on_a_journey,
    guides::the_chart_is_published_installed_and_removed needs "docker-registry" "crane" "oras" "helm",
    guides::the_readme_pushes_pulls_and_deploys_the_module needs "docker-registry" "crane" "oras" "helm",
    guides::kustomize_installs_and_removes_it,
    guides::a_hand_written_listener_and_its_routes_go_on_serving,
    guides::only_a_tenants_challenge_goes_before_the_redirect needs "traefik",
    guides::a_hostname_is_renamed_handed_over_restored_and_taken_down,
    guides::teams_share_a_gateway_that_is_kept_in_git needs "helm",
    guides::the_operator_is_replaced_with_no_listener_dropped needs "docker-registry" "crane" "oras" "helm",
    grants::an_accepted_foreign_claim_gets_a_grant_before_its_listener,
    grants::a_grant_goes_with_consent_and_with_its_gateway,
    grants::the_old_secret_stays_readable_until_the_listener_has_moved,
    grants::the_garbage_collector_takes_a_grant_while_the_companion_is_down,
    grants::our_grant_is_repaired_and_put_back,
    grants::a_grant_of_the_same_name_that_is_not_ours_is_left_alone,
    grants::a_grant_that_cannot_be_written_is_reported_and_holds_up_nobody,
    services::traefik_accepts_a_tenants_route_and_deleting_leaves_nothing needs "traefik",
    services::the_api_server_adds_nothing_and_at_rest_nothing_is_written,
    services::a_change_of_gateway_leaves_no_orphan,
    services::what_httproute_controller_left_is_adopted_in_place,
    services::a_refusal_reaches_the_service_and_its_text_stays_text,
    services::it_is_used_and_turned_off_as_the_guide_says,
    services::a_route_follows_its_hostname_into_a_listener_set needs "ListenerSet",
    self_service::one_route_brings_https_and_a_neighbour_gets_none_of_it needs "traefik" "helm" "ListenerSet",
    self_service::a_recreated_route_and_a_restart_write_no_certificate,
    self_service::a_refused_route_shows_with_its_cause_to_the_owner_and_to_its_tenant,
    self_service::the_checks_let_the_companions_own_objects_through needs "ListenerSet",
    self_service::served_waits_for_its_permission_and_goes_with_the_annotation,
    cert_manager::one_route_brings_a_handshake_on_what_it_issued needs "cert-manager-controller" "traefik" "helm" "ListenerSet",
    cert_manager::served_lasts_through_a_renewal_and_a_change needs "cert-manager-controller" "traefik" "ListenerSet",
    cert_manager::so_it_does_with_server_side_apply needs "cert-manager-controller" "traefik" "ListenerSet",
    cert_manager::its_shims_issue_a_second_time_only_where_we_warn needs "cert-manager-controller" "ListenerSet",
    cert_manager::an_http_01_challenge_passes_the_checks_and_the_redirect needs "cert-manager-controller" "pebble" "pebble-challtestsrv" "traefik" "ListenerSet",
    ingress::a_team_moves_a_hostname_with_one_serial_and_no_failed_request needs "cert-manager-controller" "ingress2gateway" "jq" "traefik" "helm" "ListenerSet",
    ingress::its_certificate_outlasts_it_and_goes_with_the_last_route,
    own_secrets::a_bought_certificate_and_a_customers_domain_are_each_served_from_one_route needs "envoy-gateway" "envoy" "envoy-gateway/" "helm" "ListenerSet" "no network",
    own_secrets::on_envoy_a_secret_that_cannot_serve_takes_no_request needs "envoy-gateway" "envoy" "envoy-gateway/" "ListenerSet" "no network",
    own_secrets::on_traefik_only_the_owner_brings_one_and_its_expiry_is_shown needs "traefik",
    ownership::a_certificate_does_not_take_a_hostname_from_another_tenants_service,
    ownership::a_manual_wildcard_with_a_foreign_secret_keeps_and_takes_services,
    ownership::a_change_of_layout_waits_for_a_services_route,
    checks::authors_are_warned_at_their_own_write,
    checks::deny_guards_a_class_and_an_outage_blocks_only_what_could_take_a_hostname,
    checks::a_profiles_crd_that_is_absent_has_no_objects,
    checks::cfgates_objects_are_found_through_its_own_crds needs "cfgate/",
    checks::a_policy_with_no_permission_to_list_classes_still_adds_listeners,
    reports::a_certificate_gets_one_event_for_each_change,
    reports::a_tenants_text_stays_text_and_its_events_are_few,
    reports::metrics_follow_a_gateway_and_end_with_it,
    reports::a_gateway_that_cannot_converge_says_why,
    reports::a_gateway_that_the_webhook_skips_is_reported,
    reports::a_certificate_that_the_selector_hides_is_told_so,
    install::without_its_roles_it_asks_for_exactly_what_they_grant,
    install::neither_account_can_read_a_secret,
    install::its_pod_passes_the_restricted_security_standard,
    install::without_the_crds_it_says_what_to_install,
    faults::a_companion_killed_in_a_burst_is_made_good_by_the_next,
    faults::a_stopped_webhook_blocks_writes_and_loses_nothing,
    faults::nudges_that_time_out_are_few_however_much_changes needs "policy-server" "ListenerSet",
    faults::a_restart_of_the_api_server_is_sat_out,
    faults::one_of_two_replicas_works_and_the_other_takes_over,
    faults::a_plan_that_takes_long_does_not_cost_the_lease,
    faults::at_rest_it_writes_nothing_even_after_a_restart,
    faults::nothing_is_written_while_one_watch_is_down,
    faults::deeply_nested_json_stops_neither_the_companion_nor_the_command,
    faults::a_lease_of_the_same_name_that_is_not_ours_is_left_alone,
    layouts::a_hostname_moves_to_its_set_and_back_only_under_detach_routes_and_by_removal_first needs "ListenerSet",
    layouts::a_set_follows_its_namespaces_labels_and_comes_back_if_deleted needs "ListenerSet",
    layouts::one_certificate_opts_in_as_the_guide_says needs "ListenerSet",
    layouts::a_thousand_hostnames_of_a_hundred_namespaces_become_sets_and_stay_put needs "ListenerSet",
    // Last, since the garbage collector is slow to follow a change of CRDs.
    layouts::without_the_crd_all_else_works_until_it_is_installed needs "ListenerSet",
];

fn main() -> ExitCode {
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cluster");
    let shared = Arc::new(Mutex::new(None));
    let trial = |case: &'static Case| {
        let (shared, folder) = (shared.clone(), folder.clone());
        Trial::ignorable_test(case.name, move || {
            let Some(crds) = crds() else {
                return Ok(Completion::ignored_with("skipped: `make test-cluster` runs it"));
            };
            if let Some(cause) = needs::first_lacking(case.needs, &crds) {
                return Ok(Completion::ignored_with(format!("skipped: {cause}")));
            }
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let rig = shared.get_or_insert_with(|| {
                fs::remove_dir_all(&folder).ok();
                Rig::start(&folder, crds, Engine::chosen())
            });
            rig.reset();
            (case.run)(rig);
            Ok(Completion::Completed)
        })
    };
    if let Some(Crds { gateway_api, .. }) = crds() {
        let engine = match Engine::chosen() {
            Engine::PolicyServer => "Kubewarden's policy-server",
            Engine::TestBed => "the test bed's host (policy-server is used where it is on PATH)",
        };
        println!("Webhook: {engine}\nCRDs: {gateway_api}\nLogs: {}", folder.display());
    }
    libtest_mimic::run(&arguments, chosen().into_iter().map(trial).collect()).exit_code()
}

/// All cases, or those whose name has one of the words in `$CASES`.
fn chosen() -> Vec<&'static Case> {
    let words = env::var("CASES").unwrap_or_default();
    let words: Vec<_> = words.split_whitespace().collect();
    for word in &words {
        assert!(
            CASES.iter().any(|case| case.name.contains(word)),
            "no case has {word} in its name"
        );
    }
    let is_chosen =
        |case: &&Case| words.is_empty() || words.iter().any(|it| case.name.contains(it));
    CASES.iter().filter(is_chosen).collect()
}

fn crds() -> Option<Crds> {
    Some(Crds {
        folder: env::var_os("CRD_DIR")?.into(),
        gateway_api: env::var("GATEWAY_API").ok()?,
    })
}
