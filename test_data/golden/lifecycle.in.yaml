# A new Gateway has its listeners at once, sorted by name behind the manual ones.
- certificates:
    infra/app: {spec: {dnsNames: [www.example.com, app.example.com]}}
# The empty patch changes nothing, and neither does a replace from Git.
- {}
- gateway: {spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}
# A changed hostname and a changed Secret are followed.
- certificates:
    infra/app: {spec: {dnsNames: [app.example.com, new.example.com], secretName: v2}}
# A Certificate that is being deleted claims nothing.
- certificates:
    infra/app: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}
