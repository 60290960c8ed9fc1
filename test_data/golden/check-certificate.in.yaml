- settings: {allowedNamespaces: [shop=*.shop.io], waitForIssuance: true, maxListenersPerNamespace: 1}
  certificates: {infra/app: {spec: {dnsNames: [app.shop.io]}, status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}}
# It is not told that it must wait, and is told what it would meet afterwards.
- admit: Certificate shop/web
  certificates: {shop/web: {spec: {dnsNames: [a.shop.io]}}}
- admit: Certificate shop/web
  certificates:
    shop/web:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: "infra/edge, edge", gateway-cert-operator.io/typo: ""}}
      spec: {dnsNames: [a.shop.io, b.shop.io, app.shop.io, bank.io, 10.0.0.1]}
# Under deny, old faults and a missing Gateway only warn.
- admit: Certificate shop/web
  settings: {checks: deny}
  certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/gateway-name: "infra/edge, other"}}, spec: {dnsNames: [a.shop.io, bank.io]}}}
- admit: Certificate shop/web
  certificates: {shop/web: {spec: {dnsNames: [a.shop.io, bank.io, more.io]}}}
- admit: Certificate blog/new
  certificates: {blog/new: {spec: {dnsNames: [blog.io]}}}
- admit: Certificate blog/new
  failing: {Certificate: down}
  certificates: {blog/new: {spec: {dnsNames: [blog.io]}}}
- admit: Certificate shop/hidden
  settings: {checks: warn, certificateSelector: expose=true}
  certificates: {shop/hidden: {spec: {dnsNames: [c.shop.io]}}}
