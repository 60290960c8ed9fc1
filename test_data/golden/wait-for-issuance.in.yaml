# Ready for an earlier generation is not Ready.
- settings: {waitForIssuance: true}
  certificates:
    infra/app:
      metadata: {generation: 2}
      spec: {dnsNames: [app.io]}
      status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
# A Ready claim goes before one that would otherwise win.
- certificates:
    infra/web:
      spec: {dnsNames: [app.io]}
      status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
# A served hostname stays on its Secret until the new one is issued.
- certificates:
    infra/app: null
    infra/web:
      metadata: {generation: 2}
      spec: {secretName: v2}
      status: {conditions: [{type: Issuing, status: "True", observedGeneration: 2}, {type: Ready, status: "False", observedGeneration: 2}]}
- certificates:
    infra/web: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}
