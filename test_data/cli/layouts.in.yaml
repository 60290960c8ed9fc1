- case: A served hostname stays on the Gateway, and a new one goes to a ListenerSet
  with:
    Gateway edge: {spec: {allowedListeners: {namespaces: {from: All}}}}
    Certificate web: {metadata: {annotations: {gateway-cert-operator.io/layout: listener-set}}, spec: {dnsNames: [shop.test, new.test]}}
  run: [plan, plan -o yaml, explain new.test]
- case: It is in its ListenerSet, and its route still names the Gateway
  with: &moved
    Gateway edge:
      metadata: {annotations: {gateway-cert-operator.io/layout: listener-set}}
      spec: {allowedListeners: {namespaces: {from: All}}, listeners: [{name: http, port: 80, protocol: HTTP}]}
    ListenerSet auto-web-edge:
      apiVersion: gateway.networking.k8s.io/v1
      metadata:
        namespace: shop
        creationTimestamp: 2025-01-01T00:00:00Z
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: shop/web}
      spec:
        parentRef: {name: edge, namespace: infra}
        listeners:
          - name: kept
            hostname: shop.test
            port: 443
            protocol: HTTPS
            tls: {certificateRefs: [{name: web-tls}]}
            allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}
      status: {listeners: [{name: kept, conditions: [{type: Accepted, status: "True"}]}]}
  run: [plan, explain shop.test]
- case: Under detach-routes it moves to the Gateway, once the companion has written its grant
  with:
    <<: *moved
    Gateway edge:
      metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}
      spec: {allowedListeners: {namespaces: {from: All}}, listeners: [{name: http, port: 80, protocol: HTTP}]}
    ReferenceGrant all: null
  run: [plan]
- case: Its Certificate is gone
  with: {<<: *moved, Certificate web: null}
  run: [plan, plan -o json]
- case: A Secret joins the shared listener, which the class asks for
  with:
    GatewayClass main:
      apiVersion: gateway.networking.k8s.io/v1
      metadata: {creationTimestamp: 2025-01-01T00:00:00Z}
      spec: {controllerName: f5.com/controller}
    Gateway edge:
      spec: {listeners: [{name: auto-https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: web-tls, namespace: shop}]}}]}
      status: {listeners: [{name: auto-https, conditions: [{type: Accepted, status: "True"}]}]}
    Certificate app: {metadata: {namespace: infra}, spec: {secretName: app-tls, dnsNames: [app.test]}}
  run: [plan, explain shop.test, explain other.test]
