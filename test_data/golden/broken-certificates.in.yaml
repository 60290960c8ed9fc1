# Each fault costs only its own Certificate, or its own hostname.
- certificates:
    infra/common-name: {spec: {commonName: a.io}}
    infra/no-spec: {spec: null}
    infra/not-a-list: {spec: {dnsNames: b.io}}
    infra/secret: {spec: {dnsNames: [c.io], secretName: My_Secret}}
    infra/Upper: {spec: {dnsNames: [d.io], secretName: d}}
    infra/typed:
      spec:
        dnsNames: [App.Example.COM, " app.example.com. ", 10.0.0.1, 10.0.0.1, bücher.example, "w*.io", "a_b.io", "x\nListenerRemoved: \e[31m"]
      status: {conditions: unreadable}
