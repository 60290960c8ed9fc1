- objects: {GatewayClass main: {}, GatewayClass idle: {}}
- admit: GatewayClass idle
  settings: {checks: deny}
  objects: {GatewayClass idle: null}
- admit: GatewayClass main
  objects: {GatewayClass main: null}
- admit: GatewayClass main
  settings: {checks: warn}
  objects: {GatewayClass main: null, Gateway a/1: {}, Gateway a/2: {}, Gateway a/3: {}, Gateway a/4: {}, Gateway a/5: {}, Gateway a/6: {}}
- admit: Shoot garden/old
  objects: {Shoot garden/old: {spec: {purpose: production, extensions: [{type: other}, {type: envoy-gateway}]}}}
- admit: Shoot garden/old
  settings: {checks: deny}
  objects: {Shoot garden/old: {spec: {purpose: development}}}
- admit: Shoot garden/new
  objects: {Shoot garden/new: {spec: {purpose: evaluation, extensions: [{type: envoy-gateway, disabled: false}]}}}
- admit: Shoot garden/new
  objects: {Shoot garden/new: {spec: {purpose: production}}}
- admit: Shoot garden/new
  objects: {Shoot garden/new: {spec: {purpose: production, extensions: [{type: envoy-gateway, disabled: true}]}}}
# Bad settings for our extension are rejected in every mode.
- admit: Shoot garden/ours
  settings: {checks: "off"}
  objects: {Shoot garden/ours: {spec: {extensions: [{type: gateway-cert, providerConfig: {allowedNamespaces: [shop=a_b]}}]}}}
- admit: Shoot garden/ours
  objects: {Shoot garden/ours: {spec: {extensions: [{type: gateway-cert, providerConfig: {only: check}}]}}}
- admit: Shoot garden/ours
  objects: {Shoot garden/ours: {spec: {extensions: [{type: gateway-cert, disabled: true, providerConfig: {port: 0}}]}}}
- admit: Shoot garden/ours
  objects: {Shoot garden/ours: {spec: {extensions: [{type: gateway-cert, providerConfig: {apiVersion: v1, kind: Settings, port: 8443}}]}}}
- admit: Shoot garden/ours
  objects: {Shoot garden/ours: {spec: {extensions: [{type: gateway-cert}]}}}
