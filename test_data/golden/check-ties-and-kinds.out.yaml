- write: 1
  listeners:
    - grpc
    - http
- write: 2
  warnings:
    - 'HostnameTaken: Gateway infra/edge: Certificate infra/b gets no listener for a.io: Certificate infra/a has it. Remove the name from one of the two.'
- write: 3
  warnings:
    - 'NoMatchingListener: in Gateway infra/edge, no listener named grpc allows this route. Add one for its hostnames that allows namespace infra.'
- write: 4
  warnings:
    - 'NoMatchingListener: in ListenerSet infra/set, no listener has joined its Gateway. Add one for its hostnames that allows namespace infra.'
    - 'MissingReferenceGrant: the route may not use Service shop/web. Create a ReferenceGrant in shop from HTTPRoutes in infra.'
- write: 5
- write: 6
  warnings:
    - 'LookupFailed: ListenerSets may not be listed, so this goes on as if there were none. Allow it: add gateway.networking.k8s.io/v1 ListenerSet to contextAwareResources, after its RBAC.'
