# For `promtool test rules`, beside the chart's rules as protect.json.
rule_files: [protect.json]
tests:
  - name: each fault, beside its nearest healthy twin
    interval: 1m
    input_series:
      - {series: 'gateway_cert_leader{pod="a"}', values: 1+0x20 0+0x20}
      - {series: 'gateway_cert_leader{pod="b"}', values: 0+0x40}
      - {series: 'gateway_cert_free_slots{gateway="infra/full"}', values: 7+0x20}
      - {series: 'gateway_cert_free_slots{gateway="infra/roomy"}', values: 8+0x20}
      - {series: 'gateway_cert_not_converged{gateway="infra/stuck",cause="MonitorMode"}', values: 1+0x20}
      - {series: 'gateway_cert_claims{gateway="",reason="GatewayNotFound"}', values: 1+0x20}
      - {series: 'gateway_cert_claims{gateway="infra/full",reason="HostnameTaken"}', values: 2+0x20}
      - {series: 'gateway_cert_claims{gateway="infra/full",reason="Served"}', values: 57+0x20}
      - {series: 'gateway_cert_claims{gateway="infra/full",reason="Pending"}', values: 1+0x20}
      - {series: 'gateway_cert_claims{gateway="infra/full",reason="NotIssued"}', values: 1+0x20}
    promql_expr_test:
      - eval_time: 4m
        expr: ALERTS{alertstate="firing"}
      - eval_time: 16m
        expr: count by (alertname, gateway) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="GatewayCertNearlyFull",gateway="infra/full"}', value: 1}
          - {labels: '{alertname="GatewayCertNotConverging",gateway="infra/stuck"}', value: 1}
          - {labels: '{alertname="GatewayCertClaimsRefused",gateway="infra/full"}', value: 1}
          - {labels: '{alertname="GatewayCertClaimsRefused"}', value: 1}
      - eval_time: 35m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="GatewayCertCompanionDown"}', value: 1}
    alert_rule_test:
      - eval_time: 16m
        alertname: GatewayCertNearlyFull
        exp_alerts:
          - exp_labels: {gateway: infra/full, severity: warning}
            exp_annotations:
              summary: Gateway infra/full has 7 of its 64 slots free.
              description: Use wildcards, or move Certificates to another Gateway.
  - name: only a certificate that is near its end and late in its renewal
    interval: 1m
    input_series:
      - {series: 'gateway_cert_leader{pod="a"}', values: 1+0x90}
      - {series: 'gateway_cert_certificate_expiration_timestamp_seconds{gateway="infra/edge",certificate="shop/late"}', values: 864000+0x90}
      - {series: 'gateway_cert_certificate_renewal_timestamp_seconds{gateway="infra/edge",certificate="shop/late"}', values: 0+0x90}
      - {series: 'gateway_cert_certificate_expiration_timestamp_seconds{gateway="infra/edge",certificate="shop/short"}', values: 518400+0x90}
      - {series: 'gateway_cert_certificate_renewal_timestamp_seconds{gateway="infra/edge",certificate="shop/short"}', values: 345600+0x90}
      - {series: 'gateway_cert_certificate_expiration_timestamp_seconds{gateway="infra/edge",certificate="shop/far"}', values: 2592000+0x90}
      - {series: 'gateway_cert_certificate_renewal_timestamp_seconds{gateway="infra/edge",certificate="shop/far"}', values: 0+0x90}
    promql_expr_test:
      - eval_time: 80m
        expr: count by (alertname, certificate) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="GatewayCertExpiringSoon",certificate="shop/late"}', value: 1}
