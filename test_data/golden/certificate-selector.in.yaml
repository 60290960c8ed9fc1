- settings: {certificateSelector: "expose in (public, both)"}
  certificates:
    infra/seen: {metadata: {labels: {expose: public}}, spec: {dnsNames: [seen.io]}}
    infra/hidden: {spec: {dnsNames: [hidden.io]}}
# A selector that the API server would refuse never reaches the host.
- settings: {certificateSelector: "expose: public"}
