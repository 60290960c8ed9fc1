# The owner's catch-all listener serves a name that is two labels below example.com.
- gateway:
    spec:
      listeners:
        - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: all-tls}]}}
  objects:
    HTTPRoute infra/web: {spec: {hostnames: [a.eu.example.com]}}
# The wildcard's listener would get that name, which its certificate does not cover.
- certificates: {infra/wild: {spec: {dnsNames: ["*.example.com"]}}}
- certificates: {infra/wild: {spec: {dnsNames: ["*.example.com", a.eu.example.com]}}}
